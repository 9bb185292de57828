#include "graphs/formats/matrix_layout.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

static bool is_price_heading(struct field cell) {
  static const char *const WORDS[] = {"price",  "fuel",   "cost",       "preis", "prix",
                                      "precio", "prezzo", "pre\u00E7o", "prijs"};
  for (size_t i = 0; i < COUNT_OF(WORDS); i++)
    for (int length = (int)strlen(WORDS[i]), at = 0; at + length <= cell.length; at++)
      if (strncasecmp(cell.at + at, WORDS[i], length) == 0) return true;
  return false;
}

static struct field cell_at(const struct source *source, int line, int column) {
  struct cursor cursor = line_cursor(source, line);
  struct field cell;
  for (int place = 0; next_field(&cursor, &cell); place++)
    if (place == column) return cell;
  return (struct field){"", 0, line};
}

static bool alike(struct field a, struct field b) {
  return a.length == b.length && strncasecmp(a.at, b.at, a.length) == 0;
}

static bool line_has(const struct source *source, int line, struct field wanted) {
  struct cursor cursor = line_cursor(source, line);
  for (struct field cell; next_field(&cursor, &cell);)
    if (alike(cell, wanted)) return true;
  return false;
}

// A row of the matrix has more numbers than words, its name aside.
static bool holds_distances(const struct source *source, int line) {
  struct cursor cursor = line_cursor(source, line);
  int numbers = 0, words = 0, place = 0;
  bool opens_with_word = false;
  for (struct field cell; next_field(&cursor, &cell); place++) {
    if (!place) opens_with_word = !field_is_numeric(cell);
    if (place && opens_with_word && is_price_heading(cell)) return false;
    numbers += field_is_numeric(cell);
    words += place && field_is_word(cell);
  }
  return place > 1 && numbers > words;
}

static bool is_footnote(const struct source *source, const struct matrix_layout *layout, int line) {
  struct field first = cell_at(source, line, 0);
  if (!field_is_word(first) || holds_distances(source, line)) return false;
  return !layout->header_line || !line_has(source, layout->header_line, first);
}

static enum status find_rows(struct source *source, struct matrix_layout *layout) {
  int line = 1;
  for (; line <= source->last_line && !holds_distances(source, line); line++) {
    int width = line_fields(source, line, NULL, 0);
    if (width) layout->header_line = width > 1 ? line : 0;
  }
  for (size_t capacity = 0; line <= source->last_line; line++) {
    if (!line_fields(source, line, NULL, 0)) continue;
    if (!memory_ensure(&layout->row_lines, &capacity, layout->nodes + 1, sizeof(int)))
      return source_no_memory(source);
    layout->row_lines[layout->nodes++] = line;
    TRY(source_poll(source));
  }
  while (layout->nodes && is_footnote(source, layout, layout->row_lines[layout->nodes - 1])) layout->nodes--;
  return layout->nodes ? STATUS_OK : source_fail(source, 1, "no graph here: no row of distances");
}

// ",0,1,2" above rows that start with 0, 1 and 2. A symmetric matrix with an empty diagonal looks the same.
static enum status take_numbered_header(struct source *source, struct matrix_layout *layout) {
  int top = layout->row_lines[0];
  struct cursor cursor = line_cursor(source, top);
  struct field corner, cell;
  if (layout->nodes < 3 || !next_field(&cursor, &corner) || field_is_numeric(corner)) return STATUS_OK;
  bool counts_up = true;
  for (long long row = 1, number, first = 0; row < layout->nodes; row++) {
    if (!next_field(&cursor, &cell) || !field_digits(cell, &number) ||
        !fields_equal(cell, cell_at(source, layout->row_lines[row], 0)))
      return STATUS_OK;
    if (row == 1) first = number;
    counts_up &= first <= 1 && number == first + row - 1;
  }
  if (fields_equal(corner, cell_at(source, layout->row_lines[1], 1))) {
    if (!counts_up) return STATUS_OK;
    return source_fail(
        source, top,
        "this line may number the columns or hold distances; write a heading, or 0, in its first cell");
  }
  layout->header_line = top;
  layout->header_is_guessed = !counts_up;
  memmove(layout->row_lines, layout->row_lines + 1, --layout->nodes * sizeof(int));
  return STATUS_OK;
}

static enum status add_name(struct source *source, struct matrix_layout *layout, struct field name) {
  size_t before = layout->names.count;
  if (!name.length) return source_fail(source, name.line, "a node's name is missing");
  if (name_add(&layout->names, name) < 0) return source_no_memory(source);
  if (layout->names.count > before) return STATUS_OK;
  return source_fail(source, name.line, "two nodes are named \"%.*s\" (an edge list needs --format edges)",
                     SHOWN(name));
}

static enum status name_rows(struct source *source, struct matrix_layout *layout, int column) {
  layout->columns[column] = COLUMN_TEXT;
  for (int node = 0; node < layout->nodes; node++)
    TRY(add_name(source, layout, cell_at(source, layout->row_lines[node], column)));
  return STATUS_OK;
}

static enum status columns_in_order(struct source *source, struct matrix_layout *layout, bool named) {
  layout->width = layout->nodes + named;
  for (int node = 0; node < layout->nodes; node++) layout->columns[node + named] = node;
  return named ? name_rows(source, layout, 0) : STATUS_OK;
}

// The header alone names the nodes.
static enum status columns_from_header(struct source *source, struct matrix_layout *layout) {
  struct cursor cursor = line_cursor(source, layout->header_line);
  bool price_due = layout->width > layout->nodes;
  struct field cell;
  for (int column = 0; column < layout->width && next_field(&cursor, &cell); column++) {
    bool price = price_due && is_price_heading(cell);
    layout->columns[column] = price ? COLUMN_PRICE : (int)layout->names.count;
    price_due &= !price;
    if (!price) TRY(add_name(source, layout, cell));
  }
  return STATUS_OK;
}

static bool column_has_numbers(const struct source *source, const struct matrix_layout *layout, int column) {
  for (int node = 0; node < layout->nodes; node++)
    if (field_is_numeric(cell_at(source, layout->row_lines[node], column))) return true;
  return false;
}

// Columns are matched with rows by name, so their order is free. Without a `corner` the header has no cell
// above the names.
static enum status columns_by_name(struct source *source, struct matrix_layout *layout, int name_column,
                                   bool corner, bool *taken) {
  enum { MOST_REMARKS = 8 };
  TRY(name_rows(source, layout, name_column));
  struct cursor cursor = line_cursor(source, layout->header_line);
  struct field cell;
  for (int column = !corner, remarks = 0, due = 0; column < layout->width && next_field(&cursor, &cell);
       column++) {
    if (column == name_column) continue;
    int node = name_find(&layout->names, cell);
    if (node < 0 && due < layout->nodes && alike(cell, layout->names.names[due])) node = due;
    due += node >= 0;
    layout->columns[column] = node >= 0 ? node : is_price_heading(cell) ? COLUMN_PRICE : COLUMN_TEXT;
    if (layout->columns[column] == COLUMN_TEXT) {
      if (remarks++ < MOST_REMARKS && !column_has_numbers(source, layout, column)) continue;
      return source_fail(source, cell.line,
                         "the column \"%.*s\" has no row of that name, and is not headed Price", SHOWN(cell));
    }
    bool *seen = taken + (node < 0 ? layout->nodes : node);
    if (*seen) return source_fail(source, cell.line, "\"%.*s\" repeats an earlier column", SHOWN(cell));
    *seen = true;
  }
  for (int node = 0; node < layout->nodes; node++)
    if (!taken[node])
      return source_fail(source, layout->row_lines[node], "the row \"%.*s\" has no column of that name",
                         SHOWN(layout->names.names[node]));
  return STATUS_OK;
}

static bool header_has_price(const struct source *source, const struct matrix_layout *layout) {
  struct cursor cursor = line_cursor(source, layout->header_line);
  for (struct field cell; next_field(&cursor, &cell);)
    if (is_price_heading(cell)) return true;
  return false;
}

// The first with a word in it, unless a later one's word heads a column. -1 if there is none.
static int find_name_column(const struct source *source, const struct matrix_layout *layout) {
  enum { MOST_WORDS = 8 };
  struct cursor cursor = line_cursor(source, layout->row_lines[0]);
  struct field cell;
  int first = -1;
  for (int column = 0, words = 0; column < layout->width && words < MOST_WORDS && next_field(&cursor, &cell);
       column++) {
    if (!field_is_word(cell)) continue;
    if (line_has(source, layout->header_line, cell)) return column;
    if (!words++) first = column;
  }
  return first;
}

static enum status find_columns(struct source *source, struct matrix_layout *layout, bool *taken) {
  int top = layout->row_lines[0], header = layout->header_line, nodes = layout->nodes;
  bool named = field_is_word(cell_at(source, top, 0));
  if (!header) return columns_in_order(source, layout, named);
  layout->width = line_fields(source, header, NULL, 0);
  int found = find_name_column(source, layout), name_column = MAX(found, 0);
  struct field name = cell_at(source, top, name_column);
  bool crosses = name.length && line_has(source, header, name), priced = header_has_price(source, layout);
  layout->is_table =
      found >= 0 && (crosses || field_is_word(cell_at(source, layout->row_lines[nodes - 1], found)));
  if ((crosses && found >= 0) || (layout->width >= nodes + 1 + priced && (crosses || layout->is_table))) {
    bool has_corner = name_column || !alike(cell_at(source, header, 0), name);
    layout->width += !has_corner;
    return columns_by_name(source, layout, name_column, has_corner, taken);
  }
  if (!named && layout->width == nodes + priced && source->keeps_empty_cells)
    return columns_from_header(source, layout);
  layout->header_line = 0; // a title
  return columns_in_order(source, layout, named);
}

enum status matrix_layout_find(struct source *source, struct matrix_layout *layout) {
  *layout = (struct matrix_layout){0};
  TRY(find_rows(source, layout));
  TRY(take_numbered_header(source, layout));
  int header_width = layout->header_line ? line_fields(source, layout->header_line, NULL, 0) : 0;
  layout->columns = memory_array(MAX(header_width, layout->nodes) + 2, sizeof(int));
  bool *taken = memory_array(layout->nodes + 1, sizeof *taken);
  enum status status =
      layout->columns && taken ? find_columns(source, layout, taken) : source_no_memory(source);
  memory_free(taken);
  return status;
}

void matrix_layout_free(struct matrix_layout *layout) {
  memory_free(layout->row_lines);
  memory_free(layout->columns);
  name_index_free(&layout->names);
}
