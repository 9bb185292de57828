// A partition of the tiles into patterns, each given by the set of its tiles' home cells.
#pragma once

#include "tiles/puzzle.h"

struct partition {
  int count;
  uint32_t homes[MAX_CELLS];
};

// Reads a name ("7-8"), a size ("blocks-6": compact patterns of up to that many tiles) or lists
// ("1,2,3/4,5,6"). Each tile left out becomes a pattern of its own, whose distance is its Manhattan distance.
enum status partition_parse(struct partition *partition, const struct puzzle *puzzle, const char *text,
                            struct error *error);
