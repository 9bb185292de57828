// A Hamiltonian cycle in the making, as many path fragments at once (Selby 1970, Kocay 1992).
//
// A fragment's two ends are mates. The edge between mates would close a short cycle, so it is not usable; nor
// is an edge to a node that has its two. A node with just as many usable edges as it lacks takes them, and
// one with fewer ends the branch. Branches choose the next edge of one end, so no edge is ever ruled out by
// choice.
#pragma once

#include "graphs/connect.h"
#include "graphs/reshape.h"

enum outcome { OUTCOME_DEAD, OUTCOME_OPEN, OUTCOME_ROUTE };

struct fragments {
  const struct ring *ring;
  uint8_t *lacks; // 2, 1 for an end, or 0
  int *mates;     // a node without edges is its own
  int *degrees;   // usable edges
  int (*sides)[2];
  int *ends, *end_places, end_count;
  struct join *joins;
  int join_count;
  int *suspects, suspect_count; // nodes that may be forced or starved
  int first_node;               // where to branch while there is no fragment
  int root_joins;
  enum outcome root_outcome;
  struct lowpoints search;
  uint64_t work; // edges looked at
};

// Draws what follows from the graph alone. Destroy them after a failure too.
bool fragments_create(struct fragments *fragments, const struct ring *ring);
void fragments_destroy(struct fragments *fragments);

// The node to branch on: an end with few usable edges.
int fragments_pick(const struct fragments *fragments);

// Whether that node may take its edge to `next`. The first two edges of all are one node's, in rising order,
// so that no cycle comes twice.
static inline bool fragments_may_join(const struct fragments *fragments, int node, int next) {
  int mate = fragments->mates[node];
  return fragments->lacks[next] && (fragments->join_count == 1 ? next > mate : next != mate);
}

// Joins the two and draws what follows. After OUTCOME_ROUTE, `sides` holds the cycle.
enum outcome fragments_choose(struct fragments *fragments, int node, int next);

void fragments_undo(struct fragments *fragments, int join_count);

// What a search keeps for each branching.
struct branching {
  int node, join_count;
  uint64_t work; // when it was opened
};

static inline struct branching fragments_branch(const struct fragments *fragments) {
  return (struct branching){fragments_pick(fragments), fragments->join_count, fragments->work};
}

// Goes back to the branching. False if what is left there has a cut vertex. That test reads the whole graph,
// so it is made once, and only after as much work below has found nothing since `fruitful_work`.
bool fragments_return(struct fragments *fragments, struct branching *branching, uint64_t fruitful_work);
