// One reader for each format. A reader fills the source's draft.
#pragma once

#include "graphs/formats/source.h"

bool looks_like_tsplib(const struct source *source);
bool looks_like_dimacs(const struct source *source);
bool looks_like_named_matrix(struct source *source);

enum status read_rows(struct source *source);
enum status read_tsplib(struct source *source);
enum status read_dimacs(struct source *source);
enum status read_edges(struct source *source);
enum status read_matrix(struct source *source);

// These two work on the text before it is cut into lines. The reader takes one line.
bool looks_like_graph6(const char *text);
enum status read_graph6(struct source *source);
