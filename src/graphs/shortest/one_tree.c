// A 1-tree is a spanning tree of all nodes but node 0, and two edges at node 0. Every cycle is one, so the
// lightest 1-tree bounds them all, and it still does when each node adds a penalty to its edges and twice
// that is taken off the total. Subgradient steps push the degrees towards 2 (Held and Karp 1971, "The
// traveling-salesman problem and minimum spanning trees: part II"). Weights are whole numbers, so no rounding
// can spoil the bound.
#include "graphs/shortest/one_tree.h"

#include "base/progress.h"
#include "base/stop.h"

#include <stdlib.h>

#define FORCED_KEY (INT64_MIN + 1)
#define IN_TREE INT64_MIN
#define LARGEST_PENALTY 0x1p60

struct tree_node {
  int64_t key; // of the best edge to the growing tree
  int64_t best_penalty;
  double direction; // of the last step
  uint32_t edge;    // towards node 1; nodes 0 and 1 hold the two edges of node 0
  int degree;
};

bool one_tree_create(struct one_tree *tree, int nodes, size_t edge_count) {
  *tree = (struct one_tree){.nodes = nodes,
                            .edge_count = edge_count,
                            .edges = memory_alloc(edge_count * sizeof(struct edge)),
                            .states = memory_alloc(edge_count),
                            .penalties = memory_array(nodes, sizeof(int64_t)),
                            .usage = memory_array(edge_count, sizeof(float)),
                            .tree = memory_array(nodes, sizeof(struct tree_node))};
  return tree->edges && tree->states && tree->penalties && tree->usage && tree->tree;
}

void one_tree_destroy(struct one_tree *tree) {
  void *blocks[] = {tree->edges, tree->states, tree->penalties, tree->usage, tree->tree};
  for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(blocks[i]);
  adjacency_destroy(&tree->adjacency);
  heap_free(&tree->open);
}

// Decides the free edges of a node if it can, and queues their other ends.
static enum status settle_node(struct one_tree *tree, int node) {
  const struct link *first = tree->adjacency.links + tree->adjacency.first[node],
                    *end = tree->adjacency.links + tree->adjacency.first[node + 1];
  int counts[3] = {0};
  for (const struct link *link = first; link < end; link++) counts[tree->states[link->edge]]++;
  int forced = counts[EDGE_FORCED], usable = forced + counts[EDGE_FREE];
  if (forced > 2 || usable < 2) return STATUS_NO_SOLUTION;
  if (forced < 2 && usable > 2) return STATUS_OK;
  for (const struct link *link = first; link < end; link++) {
    if (tree->states[link->edge] != EDGE_FREE) continue;
    tree->states[link->edge] = forced == 2 ? EDGE_REMOVED : EDGE_FORCED;
    if (!heap_push(&tree->open, 0, link->to)) return STATUS_MEMORY_LIMIT;
  }
  return STATUS_OK;
}

enum status one_tree_propagate(struct one_tree *tree) {
  if (!tree->adjacency.first &&
      !adjacency_create(&tree->adjacency, tree->nodes, tree->edges, tree->edge_count))
    return STATUS_MEMORY_LIMIT;
  enum status status = STATUS_OK;
  tree->open.count = 0;
  for (int node = 0; node < tree->nodes && !status; node++) status = settle_node(tree, node);
  while (tree->open.count && !status) status = settle_node(tree, (int)heap_pop(&tree->open).item);
  return status;
}

static inline int64_t weight_of(const struct one_tree *tree, uint32_t edge) {
  const struct edge *it = &tree->edges[edge];
  return it->length + tree->penalties[it->ends[0]] + tree->penalties[it->ends[1]];
}

// Forced edges go first, and removed ones never.
static inline int64_t key_of(const struct one_tree *tree, uint32_t edge) {
  if (tree->states[edge] == EDGE_FREE) return weight_of(tree, edge);
  return tree->states[edge] == EDGE_FORCED ? FORCED_KEY : INT64_MAX;
}

// Prim's algorithm.
static enum status span(struct one_tree *tree) {
  struct tree_node *nodes = tree->tree;
  for (int node = 0; node < tree->nodes; node++) nodes[node].key = node ? INT64_MAX : IN_TREE;
  tree->open.count = 0;
  for (int node = 1, joined = 2;; joined++) {
    nodes[node].key = IN_TREE;
    if (joined == tree->nodes) return STATUS_OK;
    for (size_t at = tree->adjacency.first[node]; at < tree->adjacency.first[node + 1]; at++) {
      struct link link = tree->adjacency.links[at];
      if (nodes[link.to].key == IN_TREE) continue;
      int64_t key = key_of(tree, link.edge);
      if (key == FORCED_KEY && nodes[link.to].key == key) return STATUS_NO_SOLUTION; // a short forced cycle
      if (key >= nodes[link.to].key) continue;
      nodes[link.to].key = key;
      nodes[link.to].edge = link.edge;
      if (!heap_push(&tree->open, key, link.to)) return STATUS_MEMORY_LIMIT;
    }
    while (nodes[node].key == IN_TREE) {
      if (!tree->open.count) return STATUS_NO_SOLUTION;
      node = (int)heap_pop(&tree->open).item;
    }
  }
}

static void join_first_node(struct one_tree *tree) {
  struct heap_entry best[2] = {{INT64_MAX}, {INT64_MAX}};
  for (size_t at = 0; at < tree->adjacency.first[1]; at++) {
    uint32_t edge = tree->adjacency.links[at].edge;
    struct heap_entry entry = {key_of(tree, edge), edge};
    if (entry.key < best[1].key) best[1] = entry;
    if (entry.key < best[0].key) best[1] = best[0], best[0] = entry;
  }
  for (int i = 0; i < 2; i++) tree->tree[i].edge = (uint32_t)best[i].item;
}

// Builds the lightest 1-tree, and raises the bound.
static enum status build(struct one_tree *tree, int64_t cutoff) {
  enum status status = span(tree);
  if (status) return status;
  join_first_node(tree);
  struct tree_node *nodes = tree->tree;
  tree->weight = 0;
  for (int node = 0; node < tree->nodes; node++) nodes[node].degree = 0;
  for (int node = 0; node < tree->nodes; node++) {
    tree->weight += weight_of(tree, nodes[node].edge) - 2 * tree->penalties[node];
    for (int end = 0; end < 2; end++) nodes[tree->edges[nodes[node].edge].ends[end]].degree++;
  }
  if (tree->weight > (__int128)(cutoff - 1) * tree->scale) return STATUS_NO_SOLUTION;
  if (tree->weight > 0) tree->bound = MAX(tree->bound, (int64_t)CEIL_DIV(tree->weight, tree->scale));
  tree->is_cycle = true;
  for (int node = 0; node < tree->nodes; node++) tree->is_cycle &= nodes[node].degree == 2;
  return STATUS_OK;
}

// Part of the last direction is kept, which damps the zigzag of plain subgradient steps.
static void step(struct one_tree *tree, double rise) {
  static const double MOMENTUM = 0.75;
  double norm = 0;
  for (struct tree_node *node = tree->tree; node < tree->tree + tree->nodes; node++) {
    node->direction = MOMENTUM * node->direction + node->degree - 2;
    norm += node->direction * node->direction;
  }
  for (int node = 0; node < tree->nodes; node++) {
    double moved = (double)tree->penalties[node] + rise / MAX(norm, 1) * tree->tree[node].direction;
    tree->penalties[node] = (int64_t)MAX(-LARGEST_PENALTY, MIN(moved, LARGEST_PENALTY));
  }
}

enum status one_tree_ascend(struct one_tree *tree, struct ascent ascent, int64_t cutoff) {
  static const double RUN_OF_GAINS = 1.2; // shows that the steps could be longer
  __int128 best = 0;
  double share = ascent.first_step, votes = 0;
  for (int trees = 0, stale = 0; trees < ascent.most_trees && share >= ascent.last_step; trees++) {
    enum status status = build(tree, cutoff);
    if (status || tree->is_cycle) return status;
    if (stop_requested()) return stop_status();
    if (!trees || tree->weight > best) {
      if (trees && !stale) share = MIN(share * RUN_OF_GAINS, 2 * ascent.first_step);
      best = tree->weight;
      stale = 0;
      for (int node = 0; node < tree->nodes; node++) tree->tree[node].best_penalty = tree->penalties[node];
    } else if (++stale == ascent.patience) {
      share /= 2;
      stale = 0;
    }
    votes += trees + 1; // later trees say more
    for (int node = 0; node < tree->nodes; node++) tree->usage[tree->tree[node].edge] += (float)trees + 1;
    double target = (double)cutoff * (double)tree->scale;
    if (ascent.blind) target = MIN(target, 1.2 * (double)MAX(best, 0) + (double)tree->scale);
    step(tree, share * (target - (double)best));
    if (tree->edge_count > 10000 && progress_due())
      progress_show(PROGRESS_NO_BAR, "bounding: gap %.2f%%",
                    100 - 100 * (double)tree->bound / (double)cutoff);
  }
  for (size_t edge = 0; edge < tree->edge_count; edge++) tree->usage[edge] /= (float)votes;
  for (int node = 0; node < tree->nodes; node++) tree->penalties[node] = tree->tree[node].best_penalty;
  return build(tree, cutoff);
}

// A union-find forest without path compression, joined in rising order of key: the heaviest edge on the
// tree's path between two nodes is the last join on their ways up to where they meet.
struct join {
  int parent, size;
  int64_t key; // INT64_MAX at a root
};

static int root_of(const struct join *joins, int node) {
  while (joins[node].key != INT64_MAX) node = joins[node].parent;
  return node;
}

static bool join_tree_edges(struct one_tree *tree, struct join *joins) {
  tree->open.count = 0;
  for (int node = 0; node < tree->nodes; node++) {
    joins[node] = (struct join){node, 1, INT64_MAX};
    uint32_t edge = tree->tree[node].edge;
    if (node > 1 && !heap_push(&tree->open, key_of(tree, edge), edge)) return false;
  }
  while (tree->open.count) {
    struct heap_entry entry = heap_pop(&tree->open);
    int a = root_of(joins, tree->edges[entry.item].ends[0]),
        b = root_of(joins, tree->edges[entry.item].ends[1]);
    int small = joins[a].size < joins[b].size ? a : b, large = a + b - small;
    joins[large].size += joins[small].size;
    joins[small].parent = large;
    joins[small].key = entry.key;
  }
  return true;
}

static int64_t heaviest_between(const struct join *joins, int a, int b) {
  int64_t heaviest = FORCED_KEY;
  while (a != b) {
    int *lower = joins[a].size < joins[b].size ? &a : &b;
    heaviest = MAX(heaviest, joins[*lower].key);
    *lower = joins[*lower].parent;
  }
  return heaviest;
}

enum status one_tree_filter(struct one_tree *tree, int64_t cutoff) {
  struct join *joins = memory_array(tree->nodes, sizeof *joins);
  if (!joins || !join_tree_edges(tree, joins)) return memory_free(joins), STATUS_MEMORY_LIMIT;
  const __int128 slack = (__int128)(cutoff - 1) * tree->scale - tree->weight;
  for (uint32_t edge = 0; edge < tree->edge_count; edge++) {
    if (tree->states[edge] != EDGE_FREE) continue;
    const int *ends = tree->edges[edge].ends;
    int64_t replaced =
        ends[0] && ends[1] ? heaviest_between(joins, ends[0], ends[1]) : key_of(tree, tree->tree[1].edge);
    if (replaced == FORCED_KEY || (__int128)weight_of(tree, edge) - replaced > slack)
      tree->states[edge] = EDGE_REMOVED;
  }
  memory_free(joins);
  return STATUS_OK;
}

void one_tree_cycle(const struct one_tree *tree, int *cycle) {
  // Without node 0 the cycle is a path, whose two arms lead from its ends to node 1.
  cycle[0] = 0;
  for (int arm = 0; arm < 2; arm++) {
    uint32_t edge = tree->tree[arm].edge;
    for (int node = 0, steps = 1; node != 1; steps++, edge = tree->tree[node].edge) {
      node = tree->edges[edge].ends[0] + tree->edges[edge].ends[1] - node;
      cycle[arm ? tree->nodes - steps : steps] = node;
    }
  }
}
