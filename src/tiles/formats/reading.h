// The third step in reading boards: rows are grouped. Several readings of a row can look alike ("3 2" is a
// size or a row), but a board's cells are all different, so a wrong reading is next to never a valid board.
// Each is tried in turn, and if none is valid, the likeliest gives the error.
#pragma once

#include "tiles/formats/boards.h"
#include "tiles/formats/cells.h"

enum { NO_READING = 0 };

struct reader {
  const struct row *end;
  struct board_hints hints;
  struct shape last_size; // from the last size line, which also serves the boards after its own
  unsigned extras_seen;   // a bit for each enum extra_number that some line settled
};

// One way to read the rows from some place on.
struct reading {
  size_t rows; // NO_READING if it does not apply
  bool valid;
  enum extra_number extra;
  bool ambiguous;
  struct shape shape;
  struct board board;
  struct fault fault;
};

// Reads the board that starts at `row`, which is not a goal's. Always takes at least one row.
struct reading best_reading(struct reader *reader, const struct row *row);
