// Parallel breadth-first search, level by level. Threads take blocks of the frontier, settle the children in
// the shared table, and append the new ones to blocks of their own. A level is taken in slices that the table
// is sure to hold, and the table grows between slices.
#pragma once

#include "search/space.h"

enum { BFS_MAX_DEPTH = 254 };

struct layers {
  int count; // of complete layers
  uint64_t states[BFS_MAX_DEPTH + 1];
};

struct bfs_report {
  struct search_report search;
  struct layers layers;
};

// Searches until it settles the goal or, without one, until `max_depth` or the last state. If `kept` is not
// NULL, it receives the table of depths on success.
enum status bfs(const struct space *space, int max_depth, struct bfs_report *report, struct table *kept);
