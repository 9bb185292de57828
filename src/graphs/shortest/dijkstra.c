#include "graphs/shortest/dijkstra.h"

bool dijkstra_create(struct dijkstra *search, const struct graph *graph) {
  *search = (struct dijkstra){.graph = graph, .nodes = memory_array(graph->nodes, sizeof(struct reached))};
  return search->nodes;
}

void dijkstra_destroy(struct dijkstra *search) {
  memory_free(search->nodes);
  search->nodes = NULL;
  heap_free(&search->open);
}

static void open_neighbours(struct dijkstra *search, int node, int parent, int64_t so_far, int64_t radius) {
  const struct graph *graph = search->graph;
  for (size_t at = graph->first_arc[node]; at < graph->first_arc[node + 1]; at++) {
    struct arc arc = graph->arcs[at];
    if (arc.distance > radius - so_far) continue;
    int64_t distance = so_far + arc.distance;
    if (dijkstra_reached(search, arc.to) && search->nodes[arc.to].distance <= distance) continue;
    search->nodes[arc.to] = (struct reached){distance, parent, search->round};
    search->out_of_memory |= !heap_push(&search->open, distance, arc.to);
  }
}

void dijkstra_start(struct dijkstra *search, int source, int64_t radius) {
  search->round++;
  search->open.count = 0;
  open_neighbours(search, source, NO_NODE, 0, radius);
}

int dijkstra_next(struct dijkstra *search) {
  while (search->open.count && !search->out_of_memory) {
    struct heap_entry entry = heap_pop(&search->open);
    if (entry.key == search->nodes[entry.item].distance) return (int)entry.item;
  }
  return NO_NODE;
}

void dijkstra_spread(struct dijkstra *search, int node, int64_t radius) {
  open_neighbours(search, node, node, search->nodes[node].distance, radius);
}

int dijkstra_path(const struct dijkstra *search, int node, int *path) {
  int arcs = 0;
  for (int at = node; at != NO_NODE; at = search->nodes[at].parent) arcs++;
  for (int at = node, place = arcs; path && at != NO_NODE; at = search->nodes[at].parent) path[--place] = at;
  return arcs;
}
