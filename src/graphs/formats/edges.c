// An edge list: two nodes a line, by number or by name, and maybe a distance. The nodes are those that occur.
#include "base/memory.h"
#include "base/progress.h"
#include "base/stop.h"
#include "graphs/formats/formats.h"
#include "graphs/formats/sheet.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct edge_list {
  struct source *source;
  int first_line, width;
  int header_line; // that names the columns; 0 if they come in the usual order
  int columns[3];  // of the two nodes and the distance, under such a header
  bool numbered;
  struct name_index index; // of the nodes as they are spelt
};

static const char FROM_WORDS[] = "from|source|src|start|origin|tail|node1|node 1",
                  TO_WORDS[] = "to|target|dst|dest|end|destination|head|node2|node 2";

enum { MOST_COLUMNS = 32, HEADER_WITHIN_LINES = 100 };

static int edge_fields(const struct edge_list *list, int line, struct field fields[3]) {
  if (!list->header_line) {
    int count = line_fields(list->source, line, fields, 3);
    return count - (count == 3 && field_among(fields[2], "{}")); // NetworkX's mark for no data
  }
  struct field cells[MOST_COLUMNS];
  int count = line_fields(list->source, line, cells, MOST_COLUMNS) ? 2 + (list->columns[2] >= 0) : 0;
  for (int i = 0; i < 3; i++) fields[i] = i < count ? cells[list->columns[i]] : (struct field){"", 0, line};
  return count;
}

// "Distance (km)" is headed "distance". -1 if there is no such column.
static int column_headed(const struct field *cells, int count, const char *words) {
  for (int column = 0; column < count; column++) {
    struct field word = cells[column];
    word.length = MIN(word.length, (int)strcspn(word.at, " _(["));
    if (field_among(cells[column], words) || field_among(word, words)) return column;
  }
  return -1;
}

static enum status find_distance_column(struct edge_list *list, const struct field *cells, int count) {
  int *column = list->columns + 2, others = 0, other = -1;
  *column = column_headed(cells, count, "distance|dist|weight|length|km|miles");
  for (int i = 0; i < count && *column < 0; i++)
    if (i != list->columns[0] && i != list->columns[1] && cells[i].length &&
        !field_among(cells[i], "id|#|no|index|key|label|name|type|kind|note|notes|comment"))
      others++, other = i;
  if (others == 1) *column = other;
  if (others <= 1) return STATUS_OK;
  return source_fail(list->source, cells->line, "several columns may be the distance; head one Distance");
}

// A header with From and To leaves the order of the columns free, and allows others among them. Where
// spaces part the cells, a longer line with those words is a title.
static enum status find_header(struct edge_list *list) {
  struct source *source = list->source;
  for (int line = 1; line <= MIN(source->last_line, HEADER_WITHIN_LINES); line++) {
    struct field cells[MOST_COLUMNS];
    int count = MIN(line_fields(source, line, cells, MOST_COLUMNS), MOST_COLUMNS);
    for (int i = 0; i < count; i++)
      if (count > 1 && field_is_numeric(cells[i])) return STATUS_OK;
    list->columns[0] = column_headed(cells, count, FROM_WORDS);
    list->columns[1] = column_headed(cells, count, TO_WORDS);
    if (list->columns[0] < 0 || list->columns[1] < 0) continue;
    bool usual = list->columns[0] == 0 && list->columns[1] == 1;
    if (!source->keeps_empty_cells && (count > 3 || abs(list->columns[0] - list->columns[1]) > 1)) continue;
    bool unheaded_distance =
        usual && count == 2 && line_fields(source, line + (line < source->last_line), NULL, 0) > 2;
    if (unheaded_distance) break;
    list->header_line = line;
    return find_distance_column(list, cells, count);
  }
  return STATUS_OK;
}

static bool is_heading(const struct edge_list *list, int line) {
  struct field fields[3];
  int count = edge_fields(list, line, fields);
  if (count < 2) return true;
  if (list->numbered)
    return field_is_word(fields[0]) || (field_is_word(fields[1]) && field_is_word(fields[count > 2 ? 2 : 1]));
  if (count != list->width || (count == 3 && field_is_word(fields[2]))) return true;
  return field_among(fields[0], FROM_WORDS) && field_among(fields[1], TO_WORDS);
}

// The last line shows the form of the rest, since titles and headings stand above.
static enum status find_edges(struct edge_list *list) {
  struct source *source = list->source;
  struct field fields[3];
  int last = source->last_line;
  while (last >= 1 && !(list->width = edge_fields(list, last, fields))) last--;
  if (last <= list->header_line) return source_fail(source, 1, "no graph here: no edges");
  if (list->width != 2 && list->width != 3)
    return source_fail(source, last, "expected two nodes and at most a distance");
  list->numbered = field_is_numeric(fields[0]) && field_is_numeric(fields[1]);
  list->first_line = list->header_line + 1;
  while (!list->header_line && list->first_line < last && is_heading(list, list->first_line))
    list->first_line++;
  return STATUS_OK;
}

// "NODES EDGES", as contest inputs begin. Gives the nodes, or 0 if the first line is not that.
static long long stated_nodes(const struct edge_list *list, long long *edges) {
  struct field fields[3];
  long long nodes, end, following = 0;
  if (list->header_line || edge_fields(list, list->first_line, fields) != 2 ||
      !field_digits(fields[0], &nodes) || !field_digits(fields[1], edges))
    return 0;
  for (int line = list->first_line + 1; line <= list->source->last_line && !stop_requested(); line++) {
    if (!edge_fields(list, line, fields)) continue;
    for (int i = 0; i < 2; i++)
      if (!field_digits(fields[i], &end) || end > nodes) return 0;
    following++;
  }
  return following == *edges ? nodes : 0;
}

static enum status read_edge(struct edge_list *list, const struct field *fields, int count) {
  struct source *source = list->source;
  int ends[2], line = fields->line;
  if (count != list->width || !fields[0].length || !fields[1].length)
    return source_fail(source, line, "expected two nodes and %s, as on the last line",
                       list->width == 3 ? "a distance" : "no more");
  for (int i = 0; i < 2; i++)
    if ((ends[i] = name_add(&list->index, fields[i])) < 0) return source_no_memory(source);
  if (count == 2) return draft_arc(source, ends[0], ends[1], UNIT_DISTANCE, line);
  return draft_arc_field(source, ends[0], ends[1], fields[2]);
}

static int by_value(const void *left, const void *right) { return *(const int *)left - *(const int *)right; }

// Puts the nodes in the order of their numbers. `spelt` has the number for each spelling.
static enum status renumber(struct edge_list *list, int *spelt) {
  struct draft *draft = &list->source->draft;
  int *numbers = draft->graph.numbers = memory_array(list->index.count, sizeof *numbers), nodes = 0;
  if (!numbers) return source_no_memory(list->source);
  for (size_t i = 0; i < list->index.count; i++) numbers[i] = spelt[i];
  qsort(numbers, list->index.count, sizeof *numbers, by_value);
  for (size_t i = 0; i < list->index.count; i++)
    if (!nodes || numbers[i] != numbers[nodes - 1]) numbers[nodes++] = numbers[i];
  TRY(draft_nodes(list->source, nodes, list->source->last_line));
  draft->graph.first_number = numbers[0];
  for (size_t i = 0; i < list->index.count && !stop_requested(); i++)
    spelt[i] = graph_numbered_node(&draft->graph, spelt[i]);
  TRY(source_poll(list->source));
  for (struct input_arc *arc = draft->arcs; arc < draft->arcs + draft->arc_count; arc++)
    arc->from = spelt[arc->from], arc->to = spelt[arc->to];
  return STATUS_OK;
}

// Numbers too long for an int, such as those of map data, serve as names.
static enum status number_nodes(struct edge_list *list) {
  int *spelt = memory_array(list->index.count, sizeof *spelt);
  if (!spelt) return source_no_memory(list->source);
  enum status status = STATUS_OK;
  int64_t number = 0;
  for (size_t i = 0; i < list->index.count && !status && number <= INT_MAX; i++) {
    status = read_whole(list->source, list->index.names[i], "node", &number);
    spelt[i] = (int)number;
  }
  if (!status)
    status = number <= INT_MAX ? renumber(list, spelt) : draft_named_nodes(list->source, &list->index);
  memory_free(spelt);
  return status;
}

// A line that was passed over as a title, but that names nodes, is an edge with a mistake in it.
static enum status check_headings(const struct edge_list *list) {
  for (int line = 1; line < list->first_line && !list->header_line; line++) {
    struct field fields[3];
    int count = edge_fields(list, line, fields);
    int nodes = (name_find(&list->index, fields[0]) >= 0) + (name_find(&list->index, fields[1]) >= 0);
    if (nodes + (count == list->width) < 2) continue;
    return source_fail(list->source, line, "expected two nodes and %s; if this is a title, put # before it",
                       list->width == 3 ? "a distance" : "no more");
  }
  return STATUS_OK;
}

// Two words above a list of names may be a title, or a header in words that are not known.
static enum status check_first_edge(const struct edge_list *list) {
  const struct draft *draft = &list->source->draft;
  if (list->numbered || list->width != 2 || list->header_line || draft->arc_count < 2) return STATUS_OK;
  for (size_t i = 1; i < draft->arc_count; i++)
    if (MIN(draft->arcs[i].from, draft->arcs[i].to) <= draft->arcs[0].to) return STATUS_OK;
  return source_fail(
      list->source, list->first_line,
      "these two names occur nowhere else; put # before a title, or a header From To before an edge");
}

static enum status read_list(struct edge_list *list) {
  struct source *source = list->source;
  TRY(find_header(list));
  TRY(find_edges(list));
  long long edges = 0, stated = stated_nodes(list, &edges);
  if (stated && list->width == 2 && stated > edges)
    return source_fail(source, list->first_line,
                       "this may be an edge, or the numbers of nodes and edges; put a header From To before "
                       "an edge, or # before the numbers");
  if (stated)
    notice("%s:%d: taking this line as the numbers of nodes and edges", source->text->name, list->first_line);
  for (int line = list->first_line + (stated > 0); line <= source->last_line; line++) {
    struct field fields[3];
    int count = edge_fields(list, line, fields);
    if (count) TRY(read_edge(list, fields, count));
  }
  TRY(check_headings(list));
  TRY(check_first_edge(list));
  TRY(list->numbered ? number_nodes(list) : draft_named_nodes(source, &list->index));
  if (!stated || stated == source->draft.graph.nodes) return STATUS_OK;
  return source_fail(source, list->first_line,
                     "%lld nodes are stated, but the edges have %d; DIMACS can hold nodes without edges",
                     stated, source->draft.graph.nodes);
}

enum status read_edges(struct source *source) {
  struct edge_list list = {.source = source};
  choose_separator(source);
  source->draft.both_ways = !source->reading.directed;
  enum status status = read_list(&list);
  name_index_free(&list.index);
  return status;
}
