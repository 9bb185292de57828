// Table look-ups for one state at a time. The kernels have their own, for batches.
#pragma once

#include "tiles/pdb/views.h"

// A pattern's state, in its table's frame.
struct placing {
  uint32_t set;
  int blank;
  uint8_t cells[MAX_PATTERN];
};

struct entry {
  unsigned bit, parity;
};

void locate_tiles(const struct board *board, int cells, uint8_t *cell_of);
struct placing pattern_placing(const struct pattern *pattern, const uint8_t *cell_of);

struct entry placing_entry(const struct pdb *table, const struct placing *placing);

// The same for a batch, with the cache misses overlapped.
enum { LOOK_UP_BATCH = 256 };
void placing_entries(const struct pdb *table, const struct placing *placings, int count,
                     struct entry *entries);

int placing_moves(const struct pdb *table, const struct placing *placing, struct pattern_move *moves);
struct placing placing_after(struct placing placing, struct pattern_move move);

// Follows the bits home.
int placing_distance(const struct pdb *table, struct placing placing);
