// The graph while it is read. Its numbers share one scale, which grows finer when a number needs it.
#include "base/memory.h"
#include "base/progress.h"
#include "base/stop.h"
#include "graphs/formats/source.h"

enum status draft_nodes(struct source *source, int64_t nodes, int line) {
  if (nodes < 1) return source_fail(source, line, "the graph has no nodes");
  if (nodes > GRAPH_MAX_NODES)
    return source_fail(source, line, "%lld nodes are past the limit of %d", (long long)nodes,
                       GRAPH_MAX_NODES);
  source->draft.graph.nodes = (int)nodes;
  return STATUS_OK;
}

static enum status too_many_digits(struct source *source, int line, const char *what, int decimals) {
  return source_fail(source, line, "with %d decimals, %s past the limit of %d digits%s", decimals, what,
                     DECIMAL_MAX_DIGITS, decimals ? "; --round N rounds to N decimals" : "");
}

enum status draft_arc(struct source *source, int from, int to, struct decimal distance, int line) {
  struct draft *draft = &source->draft;
  int *decimals = &draft->graph.distance_decimals;
  if (draft->arc_count << draft->both_ways >= GRAPH_MAX_ARCS)
    return source_fail(source, line, "the arcs are past the limit of %d", GRAPH_MAX_ARCS);
  if (!memory_ensure(&draft->arcs, &draft->arc_capacity, draft->arc_count + 1, sizeof *draft->arcs))
    return source_no_memory(source);
  bool fits = true;
  for (size_t i = 0; distance.decimals > *decimals && i < draft->arc_count; i++)
    fits &= decimal_scale((struct decimal){draft->arcs[i].distance, *decimals}, distance.decimals,
                          &draft->arcs[i].distance);
  *decimals = MAX(*decimals, distance.decimals);
  if (!fits || !decimal_scale(distance, *decimals, &distance.units))
    return too_many_digits(source, line, "a distance is", *decimals);
  draft->arcs[draft->arc_count++] = (struct input_arc){from, to, distance.units, line};
  return source_poll(source);
}

enum status draft_arc_field(struct source *source, int from, int to, struct field distance) {
  struct decimal value;
  TRY(read_decimal(source, distance, "distance", &value));
  return draft_arc(source, from, to, value, distance.line);
}

enum status draft_price(struct source *source, int node, struct field price) {
  struct graph *graph = &source->draft.graph;
  if (!graph->prices) {
    if (!(graph->prices = memory_array(graph->nodes, sizeof *graph->prices))) return source_no_memory(source);
    for (int other = 0; other < graph->nodes; other++) graph->prices[other] = NO_FUEL;
  }
  if (field_is_absent(price)) return STATUS_OK;
  struct decimal value;
  TRY(read_decimal(source, price, "price", &value));
  bool fits = true;
  for (int other = 0; value.decimals > graph->price_decimals && other < graph->nodes; other++)
    if (graph->prices[other] != NO_FUEL)
      fits &= decimal_scale((struct decimal){graph->prices[other], graph->price_decimals}, value.decimals,
                            &graph->prices[other]);
  graph->price_decimals = MAX(graph->price_decimals, value.decimals);
  if (fits && decimal_scale(value, graph->price_decimals, &graph->prices[node])) return STATUS_OK;
  return too_many_digits(source, price.line, "a price is", graph->price_decimals);
}

enum status draft_name(struct source *source, int node, struct field name) {
  struct graph *graph = &source->draft.graph;
  if (name.length > GRAPH_MAX_NAME)
    return source_fail(source, name.line, "the name \"%.*s...\" is past the limit of %d bytes", SHOWN(name),
                       GRAPH_MAX_NAME);
  if (!graph->names) graph->names = memory_array(graph->nodes, sizeof *graph->names);
  char *copy = graph->names ? memory_alloc(name.length + 1) : NULL;
  if (!copy) return source_no_memory(source);
  graph->names[node] = copy;
  for (int i = 0; i < name.length; i++) {
    *copy++ = (unsigned char)name.at[i] < ' ' ? ' ' : name.at[i]; // so that a name cannot steer a terminal
    i += name.at[i] == '"' && i + 1 < name.length && name.at[i + 1] == '"';
  }
  *copy = '\0';
  return STATUS_OK;
}

static bool build(const struct draft *draft, bool one_way, struct graph *graph) {
  return graph_build(graph, draft->graph.nodes, one_way, draft->arcs, draft->arc_count);
}

// `stated` has the arcs as the file gives them.
static enum status check_directions_agree(struct source *source, const struct graph *stated) {
  const struct draft *draft = &source->draft;
  for (const struct input_arc *arc = draft->arcs; arc < draft->arcs + draft->arc_count; arc++) {
    TRY(source_poll(source));
    const struct arc *there = graph_arc(stated, arc->from, arc->to),
                     *back = graph_arc(stated, arc->to, arc->from);
    if (!there || (back ? back->distance == there->distance : draft->both_ways)) continue;
    int decimals = draft->graph.distance_decimals;
    return source_fail(
        source, arc->line, "the two directions differ: node %d to %d is %s, and the way back is %s; %s",
        graph_node_number(&draft->graph, arc->from), graph_node_number(&draft->graph, arc->to),
        decimal_text(there->distance, decimals).text,
        back ? decimal_text(back->distance, decimals).text : "missing",
        source->reading.undirected ? "--undirected needs them equal" : "--directed keeps both");
  }
  return STATUS_OK;
}

static enum status check_longest_route(struct source *source, const struct graph *graph) {
  int64_t total = 0;
  for (int node = 0; node < graph->nodes && total < GRAPH_MAX_UNITS; node++) {
    int64_t longest = 0;
    FOR_ARCS(arc, graph, node) longest = MAX(longest, arc->distance);
    total += longest;
  }
  if (total < GRAPH_MAX_UNITS) return STATUS_OK;
  const struct input_arc *arcs = source->draft.arcs, *longest = arcs;
  for (size_t i = 0; i < source->draft.arc_count; i++)
    if (arcs[i].distance > longest->distance) longest = arcs + i;
  return too_many_digits(source, longest->line, "a route's distance could be",
                         source->draft.graph.distance_decimals);
}

static void mention_longer_parallels(const struct source *source, const struct graph *graph) {
  const struct draft *draft = &source->draft;
  for (const struct input_arc *arc = draft->arcs; arc < draft->arcs + draft->arc_count; arc++) {
    if (stop_requested()) return;
    const struct arc *kept = graph_arc(graph, arc->from, arc->to);
    if (!kept || kept->distance == arc->distance) continue;
    notice("%s:%d: node %d to %d has several distances; the shortest counts", source->text->name, arc->line,
           graph_node_number(&draft->graph, arc->from), graph_node_number(&draft->graph, arc->to));
    return;
  }
}

// Edges that all lead upwards cannot disagree with one another's reverse.
static bool directions_may_differ(const struct draft *draft, bool directed) {
  for (size_t i = 0; draft->both_ways && i < draft->arc_count; i++)
    if (draft->arcs[i].from > draft->arcs[i].to) return true;
  return !draft->both_ways && !directed;
}

static enum status build_arcs(struct source *source, bool directed, struct graph *graph) {
  const struct draft *draft = &source->draft;
  if (directions_may_differ(draft, directed)) {
    if (!build(draft, true, graph)) return source_no_memory(source);
    TRY(check_directions_agree(source, graph));
    if (draft->both_ways) graph_free(graph);
  }
  if (!graph->arcs && !build(draft, !draft->both_ways, graph)) return source_no_memory(source);
  if (graph_arc_count(graph) < draft->arc_count << draft->both_ways) mention_longer_parallels(source, graph);
  return check_longest_route(source, graph);
}

enum status draft_finish(struct source *source, struct graph *graph) {
  struct draft *draft = &source->draft;
  bool directed = source->reading.directed || (draft->graph.directed && !source->reading.undirected);
  TRY(source_check_marks(source));
  enum status status = build_arcs(source, directed, graph);
  if (status) return graph_free(graph), status;
  draft->graph.first_arc = graph->first_arc;
  draft->graph.arcs = graph->arcs;
  draft->graph.directed = directed;
  *graph = draft->graph;
  draft->graph = (struct graph){0};
  return STATUS_OK;
}

void draft_free(struct draft *draft) {
  graph_free(&draft->graph);
  memory_free(draft->arcs);
  *draft = (struct draft){0};
}
