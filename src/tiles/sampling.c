#include "tiles/sampling.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/stop.h"

enum { STRATA = 24 };

struct node {
  struct sampled_node seen;
  int estimate;
  uint32_t edge, memo[MAX_MEMO_WORDS];
};

struct level {
  struct node *nodes; // by stratum, then place
  size_t offered[STRATA];
};

static void offer(struct level *level, const struct node *node, int slack, size_t width, uint64_t *seed) {
  const int stratum = MIN(slack / 2, STRATA - 1);
  struct node *place = &level->nodes[stratum * width + level->offered[stratum]++ % width];
  const double weight = place->seen.weight + node->seen.weight;
  if (random_unit(seed) * weight <= node->seen.weight) *place = *node;
  place->seen.weight = weight;
}

static void expand(const struct sampled_tree *tree, const struct node *parent, size_t number,
                   struct level *next, size_t width, uint64_t *seed) {
  const int moves_left = parent->seen.moves_left;
  const uint32_t after = tree->automaton->after[parent->edge];
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    if (!automaton_allows(after, direction)) continue;
    struct node child = *parent;
    struct tile_move move =
        board_slide(&child.seen.board, tree->heuristic->puzzle->neighbour[child.seen.board.blank][direction]);
    child.estimate = estimate_child(tree->heuristic, &child.seen.board, move, parent->estimate, child.memo);
    child.edge = automaton_edge(after, direction);
    if (child.estimate >= moves_left) continue;
    child.seen.moves_left--;
    child.seen.moved_tile = move.tile;
    child.seen.parent = number;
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
  *nodes = (struct node){{tree->root, tree->bound, .weight = 1}, .edge = tree->root.blank};
  nodes->estimate = estimate_board(tree->heuristic, &tree->root, nodes->memo);
  size_t visits = 0;
  double in_all = 0, on_level = 0;
  for (int moves_left = tree->bound; moves_left > 0 && on_level >= tree->negligible * in_all; moves_left--) {
    on_level = 0;
    for (struct node *node = level.nodes; node < level.nodes + places; node++) {
      if (!node->seen.weight || stop_requested()) continue;
      on_level += node->seen.weight;
      visit(context, &node->seen);
      expand(tree, node, visits++, &next, width, seed);
      node->seen.weight = 0;
    }
    in_all += on_level;
    struct node *emptied = level.nodes;
    level = next;
    next = (struct level){emptied};
  }
  memory_free(nodes);
  return stop_status();
}
