// Short cycles, without proof.
#pragma once

#include "graphs/shortest/circuit.h"

// What the local search knows of a circuit. Threads share it.
struct neighbourhood {
  const struct circuit *circuit;
  struct adjacency adjacency;
  int64_t *lengths; // a full matrix; NULL for a large sparse circuit
  struct arc *near; // for each node, its few shortest optional edges in order, then one to node -1
};

bool neighbourhood_create(struct neighbourhood *around, const struct circuit *circuit);
void neighbourhood_destroy(struct neighbourhood *around);

// Writes an order of all nodes to `cycle` and returns its length, or too_long if it needs a missing edge or
// the memory is not there. Ends early after a stop.
int64_t three_opt_search(const struct neighbourhood *around, uint64_t seed, int kicks, int *cycle);
