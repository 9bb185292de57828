// The shortest simple path, and the shortest simple cycle through a node. No distance is negative, so the
// shortest walk is simple and Dijkstra's algorithm finds it. Only an undirected cycle needs more, since it
// may not come back by the edge that it left by: it is two branches of the shortest-path tree and an edge
// between them (Itai and Rodeh 1978, "Finding a minimum circuit in a graph").
#include "base/compiler.h"
#include "base/stop.h"
#include "graphs/shortest/dijkstra.h"
#include "graphs/shortest/shortest.h"

void shortest_route_free(struct shortest_route *route) {
  memory_free(route->nodes);
  route->nodes = NULL;
  route->length = 0;
}

static enum status without_route(const struct dijkstra *search) {
  if (search->out_of_memory) return STATUS_MEMORY_LIMIT;
  return stop_requested() ? stop_status() : STATUS_NO_SOLUTION;
}

static enum status find_path(struct dijkstra *search, int from, int to, struct shortest_route *route) {
  for (int node; !stop_requested() && (node = dijkstra_next(search)) != NO_NODE; route->expanded++) {
    route->lower_bound = search->nodes[node].distance;
    if (node == to) {
      route->length = 1 + dijkstra_path(search, to, route->nodes + 1);
      route->distance = route->lower_bound;
      return STATUS_OK;
    }
    if (node != from) dijkstra_spread(search, node, INT64_MAX);
  }
  return without_route(search);
}

// An edge that closes a cycle through the root. `far` may be the root itself.
struct bridge {
  int near, far;
  int64_t distance;
};

// `branches` gives each settled node its first step from the root, plus one.
static void try_bridges(const struct dijkstra *search, int root, int node, const int *branches,
                        struct bridge *best) {
  const struct graph *graph = search->graph;
  for (size_t at = graph->first_arc[node]; at < graph->first_arc[node + 1]; at++) {
    int far = graph->arcs[at].to;
    if (far == root ? branches[node] == node + 1 : !branches[far] || branches[far] == branches[node])
      continue;
    int64_t distance = search->nodes[node].distance + graph->arcs[at].distance +
                       (far == root ? 0 : search->nodes[far].distance);
    if (distance < best->distance) *best = (struct bridge){node, far, distance};
  }
}

static enum status find_undirected_cycle(struct dijkstra *search, int root, struct shortest_route *route) {
  int *branches = memory_array(search->graph->nodes, sizeof *branches);
  if (!branches) return STATUS_MEMORY_LIMIT;
  struct bridge best = {NO_NODE, NO_NODE, INT64_MAX};
  for (int node; !stop_requested() && (node = dijkstra_next(search)) != NO_NODE; route->expanded++) {
    if (node == root) continue;
    int parent = search->nodes[node].parent;
    branches[node] = parent == NO_NODE ? node + 1 : branches[parent];
    try_bridges(search, root, node, branches, &best);
    dijkstra_spread(search, node, INT64_MAX);
  }
  memory_free(branches);
  enum status status = without_route(search);
  if (best.near == NO_NODE) return status;
  route->length = 1 + dijkstra_path(search, best.near, route->nodes + 1);
  for (int at = best.far; at != NO_NODE && at != root; at = search->nodes[at].parent)
    route->nodes[route->length++] = at;
  route->nodes[route->length++] = root;
  route->distance = best.distance;
  if (status != STATUS_NO_SOLUTION) return status;
  route->lower_bound = best.distance;
  return STATUS_OK;
}

enum status shortest_simple(const struct graph *graph, int from, int to, struct shortest_route *route) {
  *route = (struct shortest_route){.nodes = memory_array(graph->nodes + 1, sizeof(int))};
  struct dijkstra search;
  if (!route->nodes || !dijkstra_create(&search, graph)) return STATUS_MEMORY_LIMIT;
  route->nodes[0] = from;
  dijkstra_start(&search, from, INT64_MAX);
  enum status status = from == to && !graph->directed ? find_undirected_cycle(&search, from, route)
                                                      : find_path(&search, from, to, route);
  dijkstra_destroy(&search);
  return status;
}
