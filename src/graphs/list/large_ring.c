// Lists Hamiltonian cycles at any size, with graphs/fragments.h.
#include "base/memory.h"
#include "graphs/list/walker.h"

enum { POLL_STEPS = 1 << 9 };

struct level {
  struct branching branching;
  int node, tried;
};

struct walker {
  struct fragments fragments;
  uint64_t fruitful_work; // when the last cycle was found
  struct level *levels;
  int *route;
};

static enum outcome start(struct walker *walker) {
  fragments_undo(&walker->fragments, walker->fragments.root_joins);
  return walker->fragments.root_outcome;
}

static inline struct level *level_at(struct walker *walker, int depth) { return walker->levels + depth; }

static inline void open_level(struct walker *walker, struct level *level) {
  level->branching = fragments_branch(&walker->fragments);
  level->node = level->branching.node;
  level->tried = 0;
}

static inline int next_choice(struct walker *walker, struct level *level) {
  const struct graph *graph = &walker->fragments.ring->graph;
  int degree = graph_degree(graph, level->node);
  if (level->tried == degree ||
      !fragments_return(&walker->fragments, &level->branching, walker->fruitful_work))
    return -1;
  while (level->tried < degree) {
    int next = graph->arcs[graph->first_arc[level->node] + level->tried++].to;
    if (fragments_may_join(&walker->fragments, level->node, next)) return next;
  }
  return -1;
}

static inline enum outcome choose(struct walker *walker, int node, int next) {
  enum outcome outcome = fragments_choose(&walker->fragments, node, next);
  if (outcome == OUTCOME_ROUTE) walker->fruitful_work = walker->fragments.work;
  return outcome;
}

static inline int write_route(struct walker *walker, const int **route) {
  *route = walker->route;
  return ring_route(walker->fragments.ring, walker->fragments.sides, walker->route);
}

#include "graphs/list/walk.h"

static void destroy(void *state) {
  struct walker *walker = state;
  fragments_destroy(&walker->fragments);
  memory_free(walker->levels);
  memory_free(walker->route);
  memory_free(walker);
}

static void *create(const struct walk_space *space) {
  struct walker *walker = memory_array(1, sizeof *walker);
  if (!walker) return NULL;
  walker->levels = memory_array(space->ring.graph.nodes + 1, sizeof *walker->levels);
  walker->route = memory_array(space->ring.graph.nodes + 1, sizeof *walker->route);
  if (walker->levels && walker->route && fragments_create(&walker->fragments, &space->ring)) return walker;
  destroy(walker);
  return NULL;
}

const struct walker_kind LARGE_RING_WALKER = {create, destroy, expand, walk, probe};
