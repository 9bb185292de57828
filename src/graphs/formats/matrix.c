// A distance or adjacency matrix: bare numbers, or a spreadsheet's CSV with names and a column of fuel
// prices.
#include "base/progress.h"
#include "graphs/formats/formats.h"
#include "graphs/formats/matrix_layout.h"

// What the cells off the diagonal hold.
struct census {
  size_t gaps, above, below; // cells without an arc, and arcs on either side of the diagonal
  int zero_line;             // the first with a 0
  bool beyond_one;           // a distance other than 0 and 1
};

static enum status read_row(struct source *source, const struct matrix_layout *layout, int node,
                            struct census *census) {
  int line = layout->row_lines[node], column = 0;
  struct cursor cursor = line_cursor(source, line);
  for (struct field cell; next_field(&cursor, &cell); column++) {
    if (column >= layout->width && cell.length) break;
    int to = column < layout->width ? layout->columns[column] : COLUMN_TEXT;
    if (to == COLUMN_PRICE) TRY(draft_price(source, node, cell));
    if (to < 0 || to == node) continue;
    if (field_is_absent(cell) || field_among(cell, "inf|infinity|\u221E")) {
      census->gaps++;
      continue;
    }
    struct decimal distance;
    TRY(read_decimal(source, cell, "distance", &distance));
    TRY(draft_arc(source, node, to, distance, line));
    if (!distance.units && !census->zero_line) census->zero_line = line;
    census->beyond_one |= distance.units > 1 || distance.decimals;
    census->above += to > node;
    census->below += to < node;
  }
  int filled = line_fields(source, line, NULL, 0);
  if (column >= layout->width && filled <= layout->width) return STATUS_OK;
  return source_fail(source, line, "this row has %d cells, but a matrix of %d rows needs %d here%s",
                     MAX(column, filled), layout->nodes, layout->width,
                     layout->header_line ? "" : " (prices need a header with a Price column)");
}

// A 0 is no arc in a matrix of 0 and 1, and a distance where missing arcs are marked in another way.
static enum status settle_zeros(struct source *source, const struct census *census) {
  int meaning = source->reading.zero;
  if (!meaning && census->gaps) meaning = ZERO_ARC;
  if (!meaning && !census->beyond_one) meaning = ZERO_NO_ARC;
  if (!meaning && census->zero_line)
    return source_fail(
        source, census->zero_line,
        "a 0 off the diagonal may be a distance or a missing arc; say --zero arc or --zero no-arc");
  if (meaning != ZERO_NO_ARC) return STATUS_OK;
  struct draft *draft = &source->draft;
  size_t kept = 0;
  for (size_t i = 0; i < draft->arc_count; i++)
    if (draft->arcs[i].distance) draft->arcs[kept++] = draft->arcs[i];
  draft->arc_count = kept;
  return STATUS_OK;
}

// A table of road distances often fills only one triangle.
static enum status settle_triangle(struct source *source, const struct matrix_layout *layout,
                                   const struct census *census) {
  if (!census->above == !census->below || source->reading.directed) return STATUS_OK;
  source->draft.both_ways = source->reading.undirected;
  if (source->reading.undirected) return STATUS_OK;
  return source_fail(
      source, layout->row_lines[0],
      "only one triangle is filled; say --undirected for two-way roads, or --directed for one-way");
}

// Names that count up are the nodes' numbers.
static enum status name_nodes(struct source *source, const struct matrix_layout *layout) {
  const struct name_index *index = &layout->names;
  long long first = 0, number;
  bool numbers = !index->count || (field_digits(index->names[0], &first) && first <= GRAPH_MAX_NODES);
  for (size_t node = 1; numbers && node < index->count; node++)
    numbers = field_digits(index->names[node], &number) && number == first + (long long)node;
  if (!numbers) return draft_named_nodes(source, index);
  source->draft.graph.first_number = (int)first;
  return draft_nodes(source, layout->nodes, source->last_line);
}

static enum status read_cells(struct source *source, const struct matrix_layout *layout) {
  struct census census = {0};
  if (layout->header_is_guessed)
    notice("%s:%d: taking this line and the first column as the nodes' names", source->text->name,
           layout->header_line);
  TRY(name_nodes(source, layout));
  for (int node = 0; node < layout->nodes; node++) TRY(read_row(source, layout, node, &census));
  TRY(settle_zeros(source, &census));
  return settle_triangle(source, layout, &census);
}

enum status read_matrix(struct source *source) {
  struct matrix_layout layout;
  choose_separator(source);
  source->draft.graph.directed = true;
  enum status status = matrix_layout_find(source, &layout);
  if (!status) status = read_cells(source, &layout);
  matrix_layout_free(&layout);
  return status;
}

static bool has_blank_diagonal(const struct source *source, const struct matrix_layout *layout) {
  for (int node = 0; node < layout->nodes; node++) {
    struct cursor cursor = line_cursor(source, layout->row_lines[node]);
    struct field cell;
    for (int column = 0; column < layout->width && next_field(&cursor, &cell); column++)
      if (layout->columns[column] == node && !field_is_absent(cell) &&
          !field_among(cell, "0|0.0|0,0|0.00|0,00"))
        return false;
  }
  return true;
}

// Native rows may have a heading too, so a header without row names is not proof enough.
bool looks_like_named_matrix(struct source *source) {
  struct source trial = *source;
  struct matrix_layout layout;
  choose_separator(&trial);
  bool whole = !matrix_layout_find(&trial, &layout);
  bool matrix = layout.is_table || (whole && layout.names.count > 1 && has_blank_diagonal(&trial, &layout));
  matrix_layout_free(&layout);
  return matrix;
}
