// Writes a graph for Graphviz, with one route marked.
#pragma once

#include "graphs/graph.h"

// `length` may be 0.
enum status dot_write(const char *path, const struct graph *graph, const int *route, int length,
                      struct error *error);
