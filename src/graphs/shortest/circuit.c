#include "graphs/shortest/circuit.h"

#include "base/compiler.h"
#include "base/memory.h"

// Lists are sorted, so the arcs into a node come up in the order of its own list.
static bool is_symmetric(const struct graph *graph, size_t *seen) {
  for (int from = 0; from < graph->nodes; from++)
    for (size_t at = graph->first_arc[from]; at < graph->first_arc[from + 1]; at++) {
      struct arc arc = graph->arcs[at];
      size_t back = graph->first_arc[arc.to] + seen[arc.to]++;
      if (back == graph->first_arc[arc.to + 1] || graph->arcs[back].to != from ||
          graph->arcs[back].distance != arc.distance)
        return false;
    }
  return true;
}

static void add_arc(struct circuit *circuit, int from, int to, int64_t length) {
  circuit->edges[circuit->edge_count++] =
      circuit->doubled ? (struct edge){{2 * from + 1, 2 * to}, length} : (struct edge){{from, to}, length};
}

bool circuit_create(struct circuit *circuit, const struct graph *graph, int from, int to) {
  const int stops = graph->nodes + (from != to);
  *circuit = (struct circuit){.too_long = 1};
  size_t *seen = memory_array(graph->nodes, sizeof *seen);
  if (!seen) return false;
  circuit->doubled = graph->directed && (stops < 3 || !is_symmetric(graph, seen));
  memory_free(seen);
  circuit->nodes = stops << circuit->doubled;
  size_t most = (graph->first_arc[graph->nodes] >> !circuit->doubled) + stops + 2;
  circuit->edges = most < INT32_MAX ? memory_array(most, sizeof(struct edge)) : NULL;
  if (!circuit->edges) return false;
  for (int node = 0; node < graph->nodes; node++) {
    int64_t longest = 0;
    for (size_t at = graph->first_arc[node]; at < graph->first_arc[node + 1]; at++) {
      struct arc arc = graph->arcs[at];
      longest = MAX(longest, arc.distance);
      if (circuit->doubled || node < arc.to) add_arc(circuit, node, arc.to, arc.distance);
    }
    circuit->too_long += longest;
  }
  if (from != to) {
    add_arc(circuit, to, graph->nodes, 0);
    add_arc(circuit, graph->nodes, from, 0);
  }
  for (int stop = 0; circuit->doubled && stop < stops; stop++) add_arc(circuit, stop, stop, 0);
  return true;
}

void circuit_destroy(struct circuit *circuit) {
  memory_free(circuit->edges);
  circuit->edges = NULL;
}

int circuit_route(const struct circuit *circuit, const int *cycle, int from, int to, int *route) {
  const int nodes = circuit->nodes, shift = circuit->doubled, stops = nodes >> shift;
  int at = 0;
  while (cycle[at] != from << shift) at++;
  int after = cycle[(at + 1) % nodes];
  bool forwards = shift ? circuit_compels(circuit, cycle[at], after) : from == to || after != stops - 1;
  int length = from == to ? stops + 1 : stops - 1, step = forwards ? 1 << shift : nodes - (1 << shift);
  for (int i = 0; i < length; i++, at = (at + step) % nodes) route[i] = cycle[at] >> shift;
  return length;
}

bool adjacency_create(struct adjacency *adjacency, int nodes, const struct edge *edges, size_t edge_count) {
  size_t *first = adjacency->first = memory_array(nodes + 2, sizeof *first);
  adjacency->links = memory_alloc(2 * edge_count * sizeof(struct link));
  if (!first || !adjacency->links) return false;
  for (size_t i = 0; i < edge_count; i++)
    for (int end = 0; end < 2; end++) first[edges[i].ends[end] + 2]++;
  for (int node = 0; node < nodes; node++) first[node + 2] += first[node + 1];
  for (size_t i = 0; i < edge_count; i++)
    for (int end = 0; end < 2; end++)
      adjacency->links[first[edges[i].ends[end] + 1]++] = (struct link){edges[i].ends[!end], (uint32_t)i};
  return true;
}

void adjacency_destroy(struct adjacency *adjacency) {
  memory_free(adjacency->first);
  memory_free(adjacency->links);
  *adjacency = (struct adjacency){0};
}
