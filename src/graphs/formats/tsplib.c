// TSPLIB (Reinelt 1991): TSP, ATSP and HCP. The sections are gathered first, since any order of them occurs.
#include "base/memory.h"
#include "base/stop.h"
#include "graphs/formats/formats.h"
#include "graphs/formats/metrics.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A section's numbers, however they are wrapped.
struct section {
  int line; // of its keyword; 0 if the file has none
  struct field *fields;
  size_t count, capacity;
};

struct tsplib {
  struct source *source;
  struct field type, dimension, weight_type, weight_format, edge_format;
  struct section coordinates, weights, edges, ignored;
  const struct metric *metric;
  struct point *points;
  enum { FULL, UPPER, LOWER } shape;
  bool diagonal;
};

// Splits "KEY : value", with or without the colon. The value is its first word.
static bool split_keyword(const struct source *source, int line, struct field *key, struct field *value) {
  const char *at = source->lines[line];
  if (!at || !isalpha((unsigned char)*(at += strspn(at, " \t")))) return false;
  *key = (struct field){at, (int)strcspn(at, " \t:="), line};
  at += key->length + strspn(at + key->length, " \t:=");
  *value = (struct field){at, (int)strcspn(at, " \t"), line};
  return key->length < 3 || !field_is_numeric(*key); // not NaN or inf
}

static bool is_section(struct field key) {
  return key.length > 8 && strncasecmp(key.at + key.length - 8, "_SECTION", 8) == 0;
}

bool looks_like_tsplib(const struct source *source) {
  for (int line = 1; line <= source->last_line && !stop_requested(); line++) {
    struct field key, value;
    if (split_keyword(source, line, &key, &value) &&
        (is_section(key) || field_among(key, "EDGE_WEIGHT_TYPE")))
      return true;
  }
  return false;
}

static enum status gather_fields(struct source *source, struct section *section, struct cursor cursor) {
  for (struct field field; next_field(&cursor, &field);) {
    if (field_among(field, "EOF")) break;
    if (!memory_ensure(&section->fields, &section->capacity, section->count + 1, sizeof field))
      return source_no_memory(source);
    section->fields[section->count++] = field;
  }
  return source_poll(source);
}

static enum status take_keyword(struct tsplib *file, struct field key, struct field value,
                                struct section **open) {
  *open = NULL;
  if (field_among(key, "TYPE")) file->type = value;
  if (field_among(key, "EDGE_WEIGHT_TYPE")) file->weight_type = value;
  if (field_among(key, "EDGE_WEIGHT_FORMAT")) file->weight_format = value;
  if (field_among(key, "EDGE_DATA_FORMAT")) file->edge_format = value;
  if (field_among(key, "DIMENSION")) {
    int64_t nodes;
    file->dimension = value;
    TRY(read_whole(file->source, value, "DIMENSION", &nodes));
    return draft_nodes(file->source, nodes, key.line);
  }
  if (field_among(key, "FIXED_EDGES_SECTION|FIXED_EDGES"))
    return source_fail(file->source, key.line,
                       "fixed edges are not supported; remove the section to solve without them");
  if (!is_section(key)) return STATUS_OK;
  *open = field_among(key, "NODE_COORD_SECTION")    ? &file->coordinates
          : field_among(key, "EDGE_WEIGHT_SECTION") ? &file->weights
          : field_among(key, "EDGE_DATA_SECTION")   ? &file->edges
                                                    : &file->ignored;
  if ((*open)->line && *open != &file->ignored)
    return source_fail(file->source, key.line, "a second %.*s", SHOWN(key));
  (*open)->line = key.line;
  return gather_fields(file->source, *open, cursor_at(file->source, value.at, key.line));
}

static enum status gather(struct tsplib *file) {
  struct source *source = file->source;
  struct section *open = NULL;
  for (int line = 1; line <= source->last_line; line++) {
    struct field key, value;
    if (split_keyword(source, line, &key, &value)) {
      TRY(take_keyword(file, key, value, &open));
    } else if (open) {
      TRY(gather_fields(source, open, line_cursor(source, line)));
    }
  }
  if (file->type.at && !field_among(file->type, "TSP|ATSP|HCP"))
    return source_fail(source, file->type.line, "TYPE %.*s is not supported: only TSP, ATSP and HCP are",
                       SHOWN(file->type));
  return file->dimension.at ? STATUS_OK : source_fail(source, 1, "the DIMENSION is missing");
}

static enum status expect_count(struct tsplib *file, const struct section *section, const char *name,
                                size_t wanted) {
  if (!section->line) return source_fail(file->source, file->source->last_line, "the %s is missing", name);
  if (section->count == wanted) return STATUS_OK;
  int line = section->count ? section->fields[MIN(section->count - 1, wanted)].line : section->line;
  return source_fail(file->source, line, "the %s is too %s: it has %zu numbers, and DIMENSION %d needs %zu",
                     name, section->count < wanted ? "short" : "long", section->count,
                     file->source->draft.graph.nodes, wanted);
}

static enum status read_coordinate(struct source *source, struct field field, double *value) {
  char *end;
  *value = strtod(field.at, &end);
  if (end == field.at + field.length && field_is_numeric(field) && fabs(*value) < 1e14) return STATUS_OK;
  return source_fail(source, field.line, "the coordinate \"%.*s\" is not a number below 10^14", SHOWN(field));
}

static enum status read_points(struct tsplib *file) {
  struct source *source = file->source;
  int nodes = source->draft.graph.nodes, axes = file->metric->axes;
  TRY(expect_count(file, &file->coordinates, "NODE_COORD_SECTION", (size_t)nodes * (axes + 1)));
  if (!(file->points = memory_array(nodes, sizeof *file->points))) return source_no_memory(source);
  for (int i = 0, node; i < nodes; i++) {
    const struct field *fields = file->coordinates.fields + (size_t)i * (axes + 1);
    TRY(read_node(source, fields[0], &node));
    if (file->points[node].line)
      return source_fail(source, fields->line, "node %d is placed twice", node + 1);
    file->points[node].line = fields->line;
    for (int axis = 0; axis < axes; axis++)
      TRY(read_coordinate(source, fields[axis + 1], &file->points[node].at[axis]));
  }
  return STATUS_OK;
}

// A triangle by columns is the opposite triangle by rows.
static enum status read_layout(struct tsplib *file) {
  struct field format = file->weight_format;
  size_t nodes = file->source->draft.graph.nodes;
  if (field_among(format, "UPPER_ROW|UPPER_DIAG_ROW|LOWER_COL|LOWER_DIAG_COL")) file->shape = UPPER;
  if (field_among(format, "LOWER_ROW|LOWER_DIAG_ROW|UPPER_COL|UPPER_DIAG_COL")) file->shape = LOWER;
  file->diagonal = field_among(format, "UPPER_DIAG_ROW|LOWER_DIAG_COL|LOWER_DIAG_ROW|UPPER_DIAG_COL");
  if (file->shape == FULL && format.at && !field_among(format, "FULL_MATRIX"))
    return source_fail(file->source, format.line, "EDGE_WEIGHT_FORMAT %.*s is not a matrix layout",
                       SHOWN(format));
  return expect_count(file, &file->weights, "EDGE_WEIGHT_SECTION",
                      file->shape == FULL ? nodes * nodes : nodes * (nodes - 1) / 2 + file->diagonal * nodes);
}

static size_t weight_place(const struct tsplib *file, size_t from, size_t to) {
  size_t nodes = file->source->draft.graph.nodes, low = MIN(from, to), high = MAX(from, to);
  if (file->shape == FULL) return from * nodes + to;
  if (file->shape == LOWER) return high * (high - 1) / 2 + file->diagonal * high + low;
  return low * nodes - low * (low + 1) / 2 + high - low - 1 + file->diagonal * (low + 1);
}

static enum status add_arc(struct tsplib *file, int from, int to, int line) {
  if (from == to) return STATUS_OK;
  if (file->points) {
    int64_t distance = file->metric->distance(file->points + from, file->points + to);
    return draft_arc(file->source, from, to, (struct decimal){distance, 0}, file->points[from].line);
  }
  if (!file->weights.line) return draft_arc(file->source, from, to, UNIT_DISTANCE, line);
  return draft_arc_field(file->source, from, to, file->weights.fields[weight_place(file, from, to)]);
}

// Pairs up to a -1, or with ADJ_LIST, a node and its neighbours up to a -1, and one more -1 after all.
static enum status add_listed_edges(struct tsplib *file) {
  struct source *source = file->source;
  bool lists = field_among(file->edge_format, "ADJ_LIST"), ended = false;
  if (file->edge_format.at && !lists && !field_among(file->edge_format, "EDGE_LIST"))
    return source_fail(source, file->edge_format.line, "EDGE_DATA_FORMAT must be EDGE_LIST or ADJ_LIST");
  source->draft.both_ways = !source->draft.graph.directed;
  int from = -1, node;
  for (size_t i = 0; i < file->edges.count; i++) {
    struct field field = file->edges.fields[i];
    if (field_among(field, "-1")) {
      if (from >= 0 && !lists) return source_fail(source, field.line, "an edge has only one end");
      ended = from < 0;
      from = -1;
      continue;
    }
    if (ended) return source_fail(source, field.line, "edges follow the closing -1");
    TRY(read_node(source, field, &node));
    if (from >= 0) TRY(add_arc(file, from, node, field.line));
    from = from < 0 ? node : lists ? from : -1;
  }
  if (ended) return STATUS_OK;
  return source_fail(source, source->last_line,
                     "the file is short: the EDGE_DATA_SECTION does not end with -1");
}

static enum status add_all_arcs(struct tsplib *file) {
  int nodes = file->source->draft.graph.nodes;
  if ((int64_t)nodes * (nodes - 1) > GRAPH_MAX_ARCS)
    return source_fail(file->source, file->dimension.line, "the arcs among %d nodes are past the limit of %d",
                       nodes, GRAPH_MAX_ARCS);
  bool symmetric = file->source->draft.both_ways = file->points || file->shape != FULL;
  for (int from = 0; from < nodes; from++)
    for (int to = symmetric ? from : 0; to < nodes; to++) TRY(add_arc(file, from, to, 0));
  return STATUS_OK;
}

static enum status read_distances(struct tsplib *file) {
  struct field type = file->weight_type;
  if (type.at ? field_among(type, "EXPLICIT") : file->weights.line) return read_layout(file);
  if (!type.at && file->edges.line) return STATUS_OK;
  if (!type.at)
    return source_fail(file->source, 1, "the EDGE_WEIGHT_TYPE or the EDGE_DATA_SECTION is missing");
  for (file->metric = METRICS; file->metric->name; file->metric++)
    if (field_among(type, file->metric->name)) return read_points(file);
  return source_fail(file->source, type.line, "EDGE_WEIGHT_TYPE %.*s is not supported", SHOWN(type));
}

enum status read_tsplib(struct source *source) {
  struct tsplib file = {.source = source};
  source->draft.graph.first_number = 1;
  enum status status = gather(&file);
  source->draft.graph.directed = field_among(file.type, "ATSP");
  if (!status) status = read_distances(&file);
  if (!status) status = file.edges.line ? add_listed_edges(&file) : add_all_arcs(&file);
  memory_free(file.points);
  memory_free(file.coordinates.fields);
  memory_free(file.weights.fields);
  memory_free(file.edges.fields);
  memory_free(file.ignored.fields);
  return status;
}
