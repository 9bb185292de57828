// Table look-ups for one state at a time. The kernels have their own, for batches.
#pragma once

#include "tiles/pdb/pdb.h"

// A pattern's state, in its table's frame.
struct placing {
  uint32_t set;
  int blank;
  uint8_t cells[MAX_PATTERN];
};

struct entry {
  unsigned bit, parity;
};

struct entry placing_entry(const struct pdb *table, const struct placing *placing);
int placing_moves(const struct pdb *table, const struct placing *placing, struct pattern_move *moves);
struct placing placing_after(struct placing placing, struct pattern_move move);

// Follows the bits home.
int placing_distance(const struct pdb *table, struct placing placing);
