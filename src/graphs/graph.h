// A weighted graph, as every graph search sees it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NO_FUEL INT64_C(-1)

struct arc {
  int to;
  int64_t distance; // in units of 10^-distance_decimals
};

// Nodes are 0 to nodes - 1. There are no self-loops or parallel arcs, and an undirected graph has both arcs
// of each edge.
struct graph {
  int nodes;
  bool directed;
  size_t *first_arc; // node v's arcs are first_arc[v] up to first_arc[v + 1], sorted by `to`
  struct arc *arcs;
  int distance_decimals;
  int64_t *prices; // for each node, in units of 10^-price_decimals, or NO_FUEL; NULL if the file has none
  int price_decimals;
  int first_number; // what the file calls node 0
  char **names;     // NULL if the file has none
};
