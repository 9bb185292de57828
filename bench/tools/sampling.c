#include "sampling.h"

#include "base/memory.h"
#include "base/random.h"

enum { STRATA = 24 };

struct node {
  struct board board;
  int estimate;
  uint32_t edge, memo[MAX_MEMO_WORDS];
  double weight;
};

struct level {
  struct node *nodes; // by stratum, then place
  size_t offered[STRATA];
};

static void offer(struct level *level, const struct node *node, int slack, size_t width, uint64_t *seed) {
  const int stratum = MIN(slack / 2, STRATA - 1);
  struct node *place = &level->nodes[stratum * width + level->offered[stratum]++ % width];
  const double weight = place->weight + node->weight;
  if (random_unit(seed) * weight <= node->weight) *place = *node;
  place->weight = weight;
}

static void expand(const struct sampled_tree *tree, const struct node *parent, int moves_left,
                   struct level *next, size_t width, uint64_t *seed) {
  const uint32_t after = tree->automaton->after[parent->edge];
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    if (!automaton_allows(after, direction)) continue;
    struct node child = *parent;
    struct tile_move move =
        board_slide(&child.board, tree->heuristic->puzzle->neighbour[child.board.blank][direction]);
    child.estimate = estimate_child(tree->heuristic, &child.board, move, parent->estimate, child.memo);
    child.edge = automaton_edge(after, direction);
    if (child.estimate >= moves_left) continue;
    const struct heuristic *heuristic = tree->heuristic;
    if (heuristic->kind->economise)
      heuristic->kind->economise(heuristic, child.estimate, moves_left - 1, child.memo);
    offer(next, &child, moves_left - 1 - child.estimate, width, seed);
  }
}

enum status sample_tree(const struct sampled_tree *tree, int width, uint64_t *seed, sample_visitor *visit,
                        void *context) {
  const size_t places = (size_t)STRATA * width;
  struct node *nodes = memory_array(2 * places, sizeof *nodes);
  if (!nodes) return STATUS_MEMORY_LIMIT;
  struct level level = {nodes}, next = {nodes + places};
  *nodes = (struct node){tree->root, .edge = tree->root.blank, .weight = 1};
  nodes->estimate = estimate_board(tree->heuristic, &tree->root, nodes->memo);
  for (int moves_left = tree->bound; moves_left > 0; moves_left--) {
    for (struct node *node = level.nodes; node < level.nodes + places; node++) {
      if (!node->weight) continue;
      visit(context, &node->board, moves_left, node->weight);
      expand(tree, node, moves_left, &next, width, seed);
      node->weight = 0;
    }
    struct node *emptied = level.nodes;
    level = next;
    next = (struct level){emptied};
  }
  memory_free(nodes);
  return STATUS_OK;
}
