// Where things stand in a matrix: its rows, and what each of its columns holds.
#pragma once

#include "graphs/formats/sheet.h"

enum { COLUMN_TEXT = -1, COLUMN_PRICE = -2 };

struct matrix_layout {
  int header_line;        // 0 if there is none
  bool header_is_guessed; // its cells are numbers, which could be distances
  int *row_lines;         // for each node
  int nodes;
  int *columns; // for each, the node that it leads to, COLUMN_TEXT or COLUMN_PRICE
  int width;
  struct name_index names; // empty if the nodes have none
  bool is_table;           // there is a header, and the rows have names: these cannot be native rows
};

// The layout must be freed after a failure too.
enum status matrix_layout_find(struct source *source, struct matrix_layout *layout);
void matrix_layout_free(struct matrix_layout *layout);
