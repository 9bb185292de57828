// Backtracking over graphs/fragments.h for one cycle, with restarts.
//
// An early mistake can cost any amount of time, so runs are cut short on the schedule of Luby, Sinclair and
// Zuckerman (1993) and break their ties anew. The runs grow without bound, so one of them ends the proof when
// there is no cycle. An end goes first to the neighbour with the least choice, as in Warnsdorff's rule.
#include "base/memory.h"
#include "base/random.h"
#include "graphs/find/finder.h"
#include "graphs/fragments.h"

struct level {
  struct branching branching;
  uint64_t tried; // the rank of the last choice
};

struct backtrack {
  struct fragments fragments;
  struct level *levels;
  int depth; // -1 between runs
  uint64_t seed, run, failures_left;
};

// 1, 1, 2, 1, 1, 2, 4, ... from 1.
static uint64_t luby(uint64_t run) {
  while (run & (run + 1)) run -= (UINT64_C(1) << (63 - __builtin_clzll(run))) - 1;
  return (run + 1) / 2;
}

static uint64_t rank(const struct backtrack *search, int node) {
  const struct fragments *fragments = &search->fragments;
  uint64_t seed = search->seed + search->run * GRAPH_MAX_ARCS + node;
  uint64_t spare = MIN(fragments->degrees[node] - fragments->lacks[node], 0xFFFF) + 1;
  return spare << 44 | (random_next(&seed) & 0xFFFF) << 28 | node;
}

static int next_choice(struct backtrack *search, struct level *level) {
  struct fragments *fragments = &search->fragments;
  if (!fragments_return(fragments, &level->branching, 0)) return -1;
  uint64_t best = UINT64_MAX;
  int choice = -1, node = level->branching.node;
  FOR_ARCS(arc, &fragments->ring->graph, node) {
    if (!fragments_may_join(fragments, node, arc->to)) continue;
    uint64_t own = rank(search, arc->to);
    if (own > level->tried && own < best) best = own, choice = arc->to;
  }
  level->tried = best;
  return choice;
}

static void descend(struct backtrack *search) {
  search->levels[++search->depth] = (struct level){fragments_branch(&search->fragments)};
}

static void restart(struct backtrack *search) {
  struct fragments *fragments = &search->fragments;
  fragments_undo(fragments, fragments->root_joins);
  search->failures_left = luby(++search->run) * (fragments->ring->graph.nodes + 100);
  search->depth = -1;
  descend(search);
}

static enum status resume(void *finder, struct turn *turn) {
  struct backtrack *search = finder;
  struct fragments *fragments = &search->fragments;
  turn->sides = fragments->sides;
  if (fragments->root_outcome != OUTCOME_OPEN)
    return fragments->root_outcome == OUTCOME_ROUTE ? STATUS_OK : STATUS_NO_SOLUTION;
  for (int steps = 1; !stop_requested() && (steps % 64 || !turn_is_over(turn)); steps++) {
    if (!search->failures_left) restart(search);
    struct level *level = search->levels + search->depth;
    int next = next_choice(search, level);
    if (next < 0) {
      if (!search->depth--) return STATUS_NO_SOLUTION;
      continue;
    }
    turn->expanded++;
    enum outcome outcome = fragments_choose(fragments, level->branching.node, next);
    if (outcome == OUTCOME_ROUTE) return STATUS_OK;
    if (outcome == OUTCOME_OPEN) descend(search);
    search->failures_left -= outcome == OUTCOME_DEAD;
  }
  return STATUS_TIME_LIMIT;
}

static void destroy(void *finder) {
  struct backtrack *search = finder;
  fragments_destroy(&search->fragments);
  memory_free(search->levels);
  memory_free(search);
}

static void *create(const struct ring *ring, int variant) {
  struct backtrack *search = memory_array(1, sizeof *search);
  if (!search) return NULL;
  search->seed = (uint64_t)variant << 56;
  search->levels = memory_array(ring->graph.nodes + 1, sizeof *search->levels);
  if (search->levels && fragments_create(&search->fragments, ring)) return search;
  destroy(search);
  return NULL;
}

const struct finder_kind BACKTRACK_FINDER = {"backtrack", create, resume, destroy};
