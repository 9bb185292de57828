#include "tiles/formats/reading.h"

enum { MOST_EXTRAS = 4 };

static int cells_of(struct shape shape) { return shape.width * shape.height; }

static bool is_shape(int width, int height) {
  return width >= 2 && height >= 2 && width * height <= MAX_CELLS;
}

static bool holds_cells(const struct reader *reader, const struct row *row) {
  return row < reader->end && (row->kind == ROW_OF_CELLS || row->kind == ROW_BAD);
}

static bool bad_word(const struct row *row, struct fault *fault) {
  return at_fault(fault, row->line, "\"%.40s\" is not a tile or a blank", row->word);
}

// A row for each row of the board. A faulty board ends where a size line may start the next.
static struct reading as_block(const struct reader *reader, const struct row *first, struct shape shape) {
  struct reading reading = {.shape = shape, .valid = true};
  struct cell_list list = {0};
  for (const struct row *row = first; row < first + shape.height; row++, reading.rows++) {
    if (!holds_cells(reader, row) ||
        (row > first && row->count == 1 && !row_has(row, shape.width) && row->kind != ROW_BAD)) {
      if (reading.valid)
        reading.valid = at_fault(&reading.fault, row[-1].line, "the board ends after %zu of its %d rows",
                                 reading.rows, shape.height);
      break;
    }
    if (reading.valid && row->kind == ROW_BAD) reading.valid = bad_word(row, &reading.fault);
    if (reading.valid && !row_has(row, shape.width))
      reading.valid =
          at_fault(&reading.fault, row->line, "this row has %s%d cells, and a %dx%d board's have %d%s",
                   row->count == ROW_CELLS ? "at least " : "", row->count, shape.width, shape.height,
                   shape.width, row->count == shape.height ? " (a size is width, then height)" : "");
    if (reading.valid) cells_append(&list, row, 0, shape.width);
  }
  reading.valid = reading.valid && cells_to_board(&list, &reading.board, &reading.fault);
  return reading;
}

static bool window(const struct row *row, int first, int cells, struct board *board, struct fault *fault) {
  struct cell_list list = {0};
  cells_append(&list, row, first, cells);
  return cells_to_board(&list, board, fault);
}

// The whole board on one line, perhaps after an index, perhaps before an optimum and other figures.
static struct reading as_line(const struct reader *reader, const struct row *row, struct shape shape) {
  const int cells = cells_of(shape), extras = row->count - cells;
  if (!row_has(row, cells) && (extras < 0 || extras > MOST_EXTRAS)) return (struct reading){NO_READING};
  struct reading reading = {1, .shape = shape};
  if (row->kind == ROW_BAD) return bad_word(row, &reading.fault), reading;
  reading.valid = window(row, 0, cells, &reading.board, &reading.fault);
  if (extras <= 0) return reading;
  // A 0 is the blank, never a figure after a board whose blank is its highest number.
  for (int i = cells; i < row->count && row->cells[reading.board.blank] > 0; i++)
    if (reading.valid && row->cells[i] <= 0)
      reading.valid = at_fault(&reading.fault, row->line, "this line has %d cells", row->count);
  struct board indexed;
  bool as_index = window(row, 1, cells, &indexed, NULL) && row->cells[0] >= 0;
  reading.ambiguous = reading.valid && as_index && !reader->hints.extra;
  bool take_index = reader->hints.extra ? reader->hints.extra == EXTRA_INDEX
                                        : !reading.valid && (as_index || row->cells[cells] < cells);
  reading.extra = take_index ? EXTRA_INDEX : EXTRA_OPTIMUM;
  if (take_index) reading.valid = window(row, 1, cells, &reading.board, &reading.fault);
  return reading;
}

static struct reading as_sized(const struct reader *reader, const struct row *row, struct shape shape) {
  struct reading line = holds_cells(reader, row) ? as_line(reader, row, shape) : (struct reading){NO_READING};
  return line.rows && row->count > shape.width + 1 ? line : as_block(reader, row, shape);
}

static struct reading after_size_line(const struct reader *reader, const struct row *row) {
  if (row->kind == ROW_BAD || row->count > 2 || row->cells[0] < 0 || row->cells[row->count - 1] < 0)
    return (struct reading){NO_READING};
  const struct shape shape = {row->cells[0], row->cells[row->count - 1]}, given = reader->hints.size;
  const struct row *next = row + 1;
  while (next < reader->end && next->kind == ROW_GOAL) next++;
  struct reading reading = {0};
  struct error error;
  if (shape_check(shape.width, shape.height, &error)) {
    at_fault(&reading.fault, row->line, "%.150s", error.message);
    while (holds_cells(reader, next + reading.rows) && next[reading.rows].count > 2 &&
           reading.rows < (size_t)shape.height)
      reading.rows++;
  } else {
    reading = as_sized(reader, next, shape);
  }
  if (reading.valid && given.width && (given.width != shape.width || given.height != shape.height))
    reading.valid = at_fault(&reading.fault, row->line, "the size here is %dx%d, but %dx%d was asked for",
                             shape.width, shape.height, given.width, given.height);
  reading.rows += next - row;
  return reading;
}

// Rows that slashes or brackets divide on one line give their own shape.
static struct reading as_divided_line(const struct reader *reader, const struct row *row) {
  size_t height = 1;
  while (holds_cells(reader, row + height) && row[height].line == row->line) height++;
  if (height == 1 || row->count > MAX_CELLS / 2 || (row->count >= 9 && height > 2))
    return (struct reading){NO_READING};
  const int width = MAX(row[0].count, row[1].count);
  struct reading reading = {0};
  struct error error;
  if (shape_check(width, (long)height, &error)) {
    at_fault(&reading.fault, row->line, "%.150s", error.message);
  } else {
    reading = as_block(reader, row, (struct shape){width, (int)height});
  }
  reading.rows = height;
  return reading;
}

// Without a size, the height is the greatest that makes a board. A short board must end at a break or be
// followed by its like, or it may be the top of a taller one with a slip lower down.
static struct reading as_unsized_block(const struct reader *reader, const struct row *row) {
  if (!holds_cells(reader, row + 1)) return (struct reading){NO_READING};
  const int width = MAX(row[0].count, row[1].count);
  for (int height = MAX_CELLS / width; height >= 2 && width >= 2; height--) {
    struct reading reading = as_block(reader, row, (struct shape){width, height});
    const struct row *next = row + height;
    if (reading.valid &&
        (height >= width || !holds_cells(reader, next) || (next->after_break && !row[1].after_break) ||
         !row_has(next, width) || as_block(reader, next, reading.shape).valid))
      return reading;
  }
  int run = 2;
  while (run <= MAX_CELLS && holds_cells(reader, row + run) && row[run].count > 1 &&
         (!row[run].after_break || row[1].after_break))
    run++;
  const int usual = run > 2 && row[1].count == row[2].count ? row[1].count : row[0].count;
  const int height = is_shape(usual, run) && run % usual ? run : usual;
  return is_shape(usual, height) ? as_block(reader, row, (struct shape){usual, MIN(height, run)})
                                 : (struct reading){NO_READING};
}

static struct reading as_square_line(const struct reader *reader, const struct row *row) {
  for (int side = 5; side >= 3; side--) {
    struct reading reading = as_line(reader, row, (struct shape){side, side});
    // A line of 12 is a 4x3 board, not nine cells and three figures that happen to be 9, 10 and 11.
    struct board whole;
    if (reading.rows &&
        (row->count < side * side + 3 || row->count > MAX_CELLS || !window(row, 0, row->count, &whole, NULL)))
      return reading;
  }
  return (struct reading){NO_READING};
}

static struct reading as_nothing(const struct row *row) {
  struct reading reading = {1};
  if (row->kind == ROW_BAD) return bad_word(row, &reading.fault), reading;
  at_fault(&reading.fault, row->line,
           "a line of %s%d cells is not a 3x3, 4x4 or 5x5 board; for another shape give --size WxH",
           row->count == ROW_CELLS ? "at least " : "", row->count);
  return reading;
}

struct reading best_reading(struct reader *reader, const struct row *row) {
  const struct shape given = reader->hints.size, last = reader->last_size;
  struct reading divided = as_divided_line(reader, row);
  if (divided.valid && given.width && memcmp(&given, &divided.shape, sizeof given) != 0)
    divided.valid = at_fault(&divided.fault, row->line, "this board is %dx%d, but %dx%d was asked for",
                             divided.shape.width, divided.shape.height, given.width, given.height);
  if (divided.rows) return divided;
  struct reading sized = after_size_line(reader, row), likeliest;
  if (sized.valid || row->kind == ROW_SIZE || (sized.rows && row->count == 1 && row->gap == NO_GAP)) {
    reader->last_size = sized.shape;
    return sized;
  }
  if (given.width) {
    likeliest = as_sized(reader, row, given);
  } else {
    likeliest = as_unsized_block(reader, row);
    if (likeliest.valid) return likeliest;
    struct reading again = last.width ? as_sized(reader, row, last) : likeliest,
                   line = as_square_line(reader, row);
    if (again.valid || line.rows) likeliest = again.valid ? again : line;
  }
  if (likeliest.valid) return likeliest;
  bool size_fits = sized.rows > 1 && (row->count == 1 || row[1].count > 2);
  return size_fits ? sized : likeliest.rows ? likeliest : as_nothing(row);
}
