// DIMACS: a line "p [edge|col|sp] NODES EDGES", then edges "e U V [DISTANCE]" or arcs "a U V DISTANCE".
#include "base/stop.h"
#include "graphs/formats/formats.h"

enum { WIDEST = 4 };

static int problem_line(const struct source *source) {
  for (int line = 1; line <= source->last_line; line++) {
    struct field fields[WIDEST];
    int count = line_fields(source, line, fields, WIDEST);
    if ((count == 3 || count == 4) && field_among(fields[0], "p") && field_is_numeric(fields[count - 2]))
      return line;
    if (field_is_numeric(fields[0]) || stop_requested()) break;
  }
  return 0;
}

bool looks_like_dimacs(const struct source *source) { return problem_line(source); }

static enum status read_problem(struct source *source, int line, int64_t *promised) {
  struct field fields[WIDEST];
  int count = line_fields(source, line, fields, WIDEST);
  if (count == 4 && !field_among(fields[1], "edge|edges|col|sp"))
    return source_fail(source, line, "the problem \"%.*s\" is not supported: only edge, col and sp are",
                       SHOWN(fields[1]));
  int64_t nodes;
  TRY(read_whole(source, fields[count - 2], "number of nodes", &nodes));
  TRY(read_whole(source, fields[count - 1], "number of edges", promised));
  TRY(draft_nodes(source, nodes, line));
  if (*promised > GRAPH_MAX_ARCS)
    return source_fail(source, line, "%lld arcs are past the limit of %d", (long long)*promised,
                       GRAPH_MAX_ARCS);
  source->draft.graph.directed = field_among(fields[1], "sp");
  return STATUS_OK;
}

static enum status read_link(struct source *source, const struct field *fields, int count) {
  struct draft *draft = &source->draft;
  int line = fields->line, from, to;
  bool arc = field_among(fields[0], "a");
  if ((!arc && !field_among(fields[0], "e")) || count < 3 || count > WIDEST)
    return source_fail(source, line, "expected \"e NODE NODE\" or \"a NODE NODE DISTANCE\"");
  if (draft->arc_count && arc != draft->graph.directed)
    return source_fail(source, line, "edges (e) and arcs (a) are mixed");
  draft->graph.directed = arc;
  draft->both_ways = !arc;
  TRY(read_node(source, fields[1], &from));
  TRY(read_node(source, fields[2], &to));
  return count == 3 ? draft_arc(source, from, to, UNIT_DISTANCE, line)
                    : draft_arc_field(source, from, to, fields[3]);
}

enum status read_dimacs(struct source *source) {
  int header = problem_line(source);
  if (!header) return source_fail(source, 1, "the line \"p edge NODES EDGES\" is missing");
  int64_t promised = 0;
  source->draft.graph.first_number = 1;
  TRY(read_problem(source, header, &promised));
  for (int line = 1; line <= source->last_line; line++) {
    struct field fields[WIDEST];
    int count = line_fields(source, line, fields, WIDEST);
    bool link = line > header ? count && !field_among(fields[0], "c|n|eof")
                              : field_among(fields[0], "e|a") && field_is_numeric(fields[1]) &&
                                    field_is_numeric(fields[2]);
    if (link) TRY(read_link(source, fields, count));
  }
  // Some files list each edge twice and count it once, so only too few lines are a fault.
  if ((int64_t)source->draft.arc_count >= promised) return STATUS_OK;
  return source_fail(source, source->last_line,
                     "the file is short: it has %zu of the %lld edges that line %d promises",
                     source->draft.arc_count, (long long)promised, header);
}
