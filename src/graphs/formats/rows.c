// The native format: a row for each node, with its fuel price, if any, and then pairs of neighbour and
// distance.
//
// Rows carry no node numbers, so one line taken wrongly shifts every node after it. Hence the care over
// titles, size lines and empty lines, and over matrices and edge lists, which can be valid rows by accident.
#include "base/memory.h"
#include "base/progress.h"
#include "base/stop.h"
#include "graphs/formats/formats.h"

#include <string.h>

struct rows {
  int first_line, last_line;
  int count;       // of lines that are not empty
  int empty_lines; // among them
  int first_empty; // the first such line
  int width;       // the fields of every row, or 0 if they differ
  bool priced;
  int64_t highest; // neighbour
  int highest_line;
  bool empty_is_node;
};

static bool is_empty(const struct source *source, int line) {
  return source->lines[line] && !line_fields(source, line, NULL, 0) && !strchr(source->lines[line], '#');
}

// A line with a few words among its numbers is a row with a mistake in it.
static bool is_title(const struct source *source, int line) {
  struct cursor cursor = line_cursor(source, line);
  struct field field;
  int fields = 0, words = 0;
  bool opens_with_word = false;
  for (; next_field(&cursor, &field); fields++) {
    bool word = !field_is_numeric(field) && !field_is_absent(field);
    words += word;
    opens_with_word |= word && !fields;
  }
  return words * (opens_with_word ? 4 : 2) >= fields;
}

// Between spaces or tabs, "4,5" is a decimal unless the file shows that commas part its numbers.
static bool commas_separate(const struct source *source, int first_line) {
  bool spaced = false;
  for (int line = first_line; line <= source->last_line && !stop_requested(); line++) {
    struct cursor cursor = line_cursor(source, line);
    struct field field;
    bool after_comma = false;
    for (int place = 0; next_field(&cursor, &field); place++) {
      bool comma = memchr(field.at, ',', field.length);
      if (comma && (after_comma || !field_is_numeric(field) || field.at[0] == ',' ||
                    field.at[field.length - 1] == ','))
        return true;
      after_comma = comma;
      spaced |= place > 0;
    }
  }
  return !spaced;
}

static void find_first_row(struct source *source, struct rows *rows) {
  int line = 1;
  source->separators = " \t,;";
  while (line <= source->last_line && !stop_requested() && is_title(source, line)) line++;
  rows->first_line = line;
  if (line > source->last_line) return;
  source->separators = " \t;";
  for (; line <= source->last_line; line++)
    if (source->lines[line] && source->lines[line][strcspn(source->lines[line], ";#")] == ';') return;
  source->separators = " \t";
  if (commas_separate(source, rows->first_line)) source->separators = " \t,";
}

static enum status survey_neighbours(struct source *source, struct rows *rows, int line) {
  struct cursor cursor = line_cursor(source, line);
  struct field field;
  for (int place = 0; next_field(&cursor, &field); place++) {
    if (place % 2 != rows->priced) continue;
    int64_t neighbour;
    TRY(read_whole(source, field, "neighbour", &neighbour));
    if (neighbour > rows->highest) rows->highest = neighbour, rows->highest_line = line;
  }
  return source_poll(source);
}

static void count_rows(const struct source *source, struct rows *rows) {
  int gap = 0, gap_start = 0;
  for (int line = rows->first_line; line <= source->last_line && !stop_requested(); line++) {
    int width = line_fields(source, line, NULL, 0);
    if (!width && is_empty(source, line) && !gap++) gap_start = line;
    if (!width) continue;
    rows->width = rows->count++ && width != rows->width ? 0 : width;
    rows->last_line = line;
    if (!rows->empty_lines) rows->first_empty = gap_start;
    rows->empty_lines += gap;
    gap = 0;
  }
}

// A lone whole number that says how many rows follow.
static void skip_size_line(const struct source *source, struct rows *rows) {
  struct field only;
  long long size;
  if (!rows->count || line_fields(source, rows->first_line, &only, 1) != 1 || !field_digits(only, &size) ||
      size != rows->count - 1 || !size)
    return;
  int line = rows->first_line + 1;
  notice("%s:%d: taking %lld as the number of nodes", source->text->name, rows->first_line, size);
  while (!line_fields(source, line, NULL, 0)) line++;
  *rows = (struct rows){.first_line = line};
  count_rows(source, rows);
}

static enum status survey(struct source *source, struct rows *rows) {
  int model_line = 0;
  rows->highest = -1;
  for (int line = rows->first_line; line <= rows->last_line; line++) {
    struct field first;
    int width = line_fields(source, line, &first, 1);
    if (!width || (width == 1 && field_is_absent(first))) continue;
    if (!model_line) model_line = line, rows->priced = width % 2;
    if (width % 2 != rows->priced)
      return source_fail(
          source, line,
          "a number is missing or extra: this row has %d, but line %d has %s and then whole pairs of "
          "neighbour and distance (a price of - means no fuel)",
          width, model_line, rows->priced ? "a price" : "no price");
    TRY(survey_neighbours(source, rows, line));
  }
  return STATUS_OK;
}

static bool has_self_loop(const struct source *source, const struct rows *rows, bool empty_is_node) {
  for (int line = rows->first_line, node = 0; line <= rows->last_line && !stop_requested(); line++) {
    struct cursor cursor = line_cursor(source, line);
    struct field field;
    long long neighbour;
    int place = 0;
    for (; next_field(&cursor, &field); place++)
      if (place % 2 == rows->priced && field_digits(field, &neighbour) && neighbour == node) return true;
    node += place || (empty_is_node && is_empty(source, line));
  }
  return false;
}

static int empty_run(const struct source *source, int line, int step) {
  int count = 0;
  for (; line >= 1 && line <= source->last_line && is_empty(source, line); line += step) count++;
  return count;
}

static enum status ambiguous_empty_row(struct source *source, int line) {
  return source_fail(source, line,
                     "this empty row may be a node without arcs; say --empty-row node or --empty-row skip");
}

// Empty lines before or after the rows are nodes as far as a neighbour needs them to be.
static enum status take_outer_empty_rows(struct source *source, struct rows *rows) {
  int before = empty_run(source, rows->first_line - 1, -1), after = empty_run(source, rows->last_line + 1, 1);
  int64_t missing = rows->highest + 1 - rows->count - rows->empty_lines;
  if (source->reading.empty_row == EMPTY_ROW_NODE) {
    missing = before + after;
  } else if (missing <= 0 || missing > before + after) {
    return STATUS_OK;
  } else if (before && after && missing < before + after) {
    return ambiguous_empty_row(source, rows->first_line - 1);
  }
  before = (int)MIN(before, missing);
  rows->first_line -= before;
  if (before || !rows->empty_lines) rows->first_empty = before ? rows->first_line : rows->last_line + 1;
  rows->last_line += (int)missing - before;
  rows->empty_lines += (int)missing;
  return STATUS_OK;
}

static enum status settle_empty_rows(struct source *source, struct rows *rows) {
  int choice = source->reading.empty_row;
  if (choice == EMPTY_ROW_SKIP || (rows->priced && choice != EMPTY_ROW_NODE)) return STATUS_OK;
  if (choice == EMPTY_ROW_AUTO && rows->highest < rows->count) {
    bool could_be_nodes = rows->empty_lines && !has_self_loop(source, rows, true);
    return could_be_nodes ? ambiguous_empty_row(source, rows->first_empty) : STATUS_OK;
  }
  TRY(take_outer_empty_rows(source, rows));
  rows->empty_is_node = true;
  if (choice == EMPTY_ROW_AUTO && rows->highest < rows->count + rows->empty_lines)
    notice("%s:%d: taking each empty row as a node without arcs", source->text->name, rows->first_empty);
  return STATUS_OK;
}

static bool is_square_with_even_diagonal(const struct source *source, const struct rows *rows) {
  if (rows->width != rows->count || rows->count < 2) return false;
  struct field corner = {0};
  for (int line = rows->first_line, node = 0; line <= rows->last_line && !stop_requested(); line++) {
    struct cursor cursor = line_cursor(source, line);
    struct field field;
    int place = 0;
    while (place <= node && next_field(&cursor, &field)) place++;
    if (!place) continue;
    if (!node++) corner = field;
    if (field.length != corner.length || memcmp(field.at, corner.at, field.length) != 0) return false;
  }
  return true;
}

static bool opens_with_two_nodes(const struct source *source, const struct rows *rows) {
  if (rows->width != 2 && rows->width != 3) return false;
  for (int line = rows->first_line; line <= rows->last_line && !stop_requested(); line++) {
    struct field ends[2];
    long long number;
    if (line_fields(source, line, ends, 2) &&
        !(field_digits(ends[0], &number) && field_digits(ends[1], &number)))
      return false;
  }
  return true;
}

// With one arc a row, real rows are rings. An edge list read as rows has self-loops or heads twice over; or
// else it is a ring itself, and has each node once in its other column too.
static enum status refuse_edge_list(struct source *source, const struct rows *rows) {
  const struct draft *draft = &source->draft;
  int nodes = draft->graph.nodes;
  bool *entered = memory_array(nodes, 2 * sizeof *entered), rings = true, node_column = true;
  if (!entered) return source_no_memory(source);
  for (const struct input_arc *arc = draft->arcs; arc < draft->arcs + draft->arc_count; arc++) {
    int64_t other = rows->priced ? draft->graph.prices[arc->from] : arc->distance;
    rings &= arc->from != arc->to && !entered[arc->to];
    entered[arc->to] = true;
    node_column &= other < nodes && !entered[nodes + other];
    if (node_column) entered[nodes + other] = true;
  }
  memory_free(entered);
  if ((rings && !node_column) || rows->count == 1) return STATUS_OK;
  return source_fail(source, rows->first_line,
                     "this may be an edge list; say --format edges or --format rows");
}

static bool empty_cell_between(struct field left, struct field right) {
  int separators = 0;
  for (const char *at = left.at + left.length; at < right.at; at++) separators += *at == ',' || *at == ';';
  return separators > 1;
}

static enum status read_row(struct source *source, const struct rows *rows, int line, int node) {
  struct cursor cursor = line_cursor(source, line);
  struct field price, neighbour, distance;
  if (rows->priced && next_field(&cursor, &price)) TRY(draft_price(source, node, price));
  while (next_field(&cursor, &neighbour) && next_field(&cursor, &distance)) {
    int to;
    if (empty_cell_between(neighbour, distance))
      return source_fail(source, line, "the distance to neighbour %.*s is empty", SHOWN(neighbour));
    TRY(read_node(source, neighbour, &to));
    TRY(draft_arc_field(source, node, to, distance));
  }
  return STATUS_OK;
}

static enum status read_surveyed(struct source *source, struct rows *rows) {
  TRY(survey(source, rows));
  TRY(settle_empty_rows(source, rows));
  int nodes = rows->count + (rows->empty_is_node ? rows->empty_lines : 0);
  TRY(draft_nodes(source, nodes, rows->last_line));
  if (rows->highest >= nodes)
    return source_fail(source, rows->highest_line,
                       "neighbour %lld is out of range: the rows on lines %d to %d are nodes 0 to %d",
                       (long long)rows->highest, rows->first_line, rows->last_line, nodes - 1);
  for (int line = rows->first_line, node = 0; line <= rows->last_line; line++)
    if (line_fields(source, line, NULL, 0) || (rows->empty_is_node && is_empty(source, line)))
      TRY(read_row(source, rows, line, node++));
  return STATUS_OK;
}

static enum status may_be_a_matrix(struct source *source, const struct rows *rows) {
  return source_fail(source, rows->first_line, "this may be a matrix; say --format matrix or --format rows");
}

enum status read_rows(struct source *source) {
  struct rows rows = {0};
  source->draft.graph.directed = true;
  find_first_row(source, &rows);
  count_rows(source, &rows);
  TRY(source_poll(source));
  skip_size_line(source, &rows);
  TRY(source_poll(source));
  if (!rows.count)
    return source_fail(source, 1, "no graph here: no row of numbers (an edge list needs --format edges)");
  if (source->reading.format == FORMAT_ROWS) return read_surveyed(source, &rows);
  if (is_square_with_even_diagonal(source, &rows)) return may_be_a_matrix(source, &rows);
  enum status status = read_surveyed(source, &rows);
  if (!status && rows.width == rows.count && rows.count > 2 &&
      (rows.highest < 2 || has_self_loop(source, &rows, rows.empty_is_node)))
    return may_be_a_matrix(source, &rows);
  if (!status && opens_with_two_nodes(source, &rows)) return refuse_edge_list(source, &rows);
  if (status == STATUS_INVALID) {
    struct error cause = *source->error;
    fail(source->error, status, "%s; read as native rows, since a matrix or an edge list needs --format",
         cause.message);
  }
  return status;
}
