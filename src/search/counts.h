// The counters, the same for every algorithm.
#pragma once

#include <stdint.h>

struct counts {
  uint64_t expanded;  // times that a node's children were made
  uint64_t generated; // children made, before any test of bound or duplicate; never the root or a pruned move
  uint64_t lookups;   // table entries read by the batched kernels
};

static inline void counts_add(struct counts *sum, struct counts part) {
  sum->expanded += part.expanded;
  sum->generated += part.generated;
  sum->lookups += part.lookups;
}
