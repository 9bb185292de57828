#include "random_roads.h"

#include "unit.h"

#include "base/memory.h"
#include "base/random.h"

static int64_t between(uint64_t *seed, int64_t least, int64_t most) {
  return least + (int64_t)random_below(seed, most - least + 1);
}

struct road_style random_road_style(uint64_t *seed, int most_nodes) {
  static const int64_t LONGEST[] = {1, 4, 30, 5000}, DEAREST[] = {0, 2, 9, 300};
  struct road_style style = {.nodes = (int)between(seed, 1, most_nodes)};
  style.nodes = random_below(seed, 2) ? style.nodes : most_nodes;
  style.directed = random_below(seed, 4);
  style.symmetric = !random_below(seed, 3);
  style.percent_present = random_below(seed, 2) ? 100 : (int)between(seed, 35, 90);
  style.longest = LONGEST[random_below(seed, COUNT_OF(LONGEST))];
  style.shortest = between(seed, 0, 1);
  style.dearest = DEAREST[random_below(seed, 8) ? between(seed, 1, 3) : 0];
  style.cheapest = between(seed, 0, 2) * style.dearest / 3;
  style.percent_dry = random_below(seed, 3) ? 0 : 25;
  return style;
}

struct graph random_roads(uint64_t *seed, struct road_style style) {
  struct input_arc *arcs = memory_array((size_t)style.nodes * style.nodes, sizeof *arcs);
  const bool both_ways = style.symmetric || !style.directed;
  size_t count = 0;
  for (int from = 0; from < style.nodes; from++)
    for (int to = both_ways ? from : 0; to < style.nodes; to++) {
      if (from == to || between(seed, 1, 100) > style.percent_present) continue;
      int64_t distance = between(seed, style.shortest, style.longest);
      arcs[count++] = (struct input_arc){from, to, distance};
      if (both_ways) arcs[count++] = (struct input_arc){to, from, distance};
    }
  struct graph graph;
  assert_true(graph_build(&graph, style.nodes, style.directed, arcs, count));
  memory_free(arcs);
  graph.prices = memory_array(style.nodes, sizeof(int64_t));
  for (int node = 0; node < style.nodes; node++)
    graph.prices[node] =
        between(seed, 1, 100) <= style.percent_dry ? NO_FUEL : between(seed, style.cheapest, style.dearest);
  return graph;
}

struct walker {
  const struct graph *graph;
  struct route_query query;
  route_visitor *visit;
  void *context;
  int route[32];
};

static void extend(struct walker *walker, int length, unsigned visited, int64_t distance) {
  const struct graph *graph = walker->graph;
  const bool is_cycle = walker->query.from == walker->query.to;
  FOR_ARCS(arc, graph, walker->route[length - 1]) {
    walker->route[length] = arc->to;
    if (arc->to != walker->query.to) {
      if (!(visited >> arc->to & 1))
        extend(walker, length + 1, visited | 1U << arc->to, distance + arc->distance);
    } else if ((!walker->query.hamiltonian || length + !is_cycle == graph->nodes) &&
               (!is_cycle || graph->directed || length >= 3)) {
      walker->visit(walker->context, walker->route, length + 1, distance + arc->distance);
    }
  }
}

void visit_every_route(const struct graph *graph, struct route_query query, route_visitor *visit,
                       void *context) {
  extend(&(struct walker){graph, query, visit, context, {query.from}}, 1, 1U << query.from, 0);
}
