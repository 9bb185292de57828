// Samples the tree of one IDA* iteration (after Chen 1992, "Heuristic sampling"). On each level it keeps a
// few nodes for each amount of slack, and each stands for those that it replaced. The weights' sum estimates
// the nodes expanded, without bias.
#pragma once

#include "tiles/automaton.h"
#include "tiles/heuristic.h"

struct sampled_tree {
  const struct heuristic *heuristic;
  const struct automaton *automaton;
  struct board root;
  int bound;
  double negligible; // it stops at a level with less than this share of the nodes so far
};

struct sampled_node {
  struct board board;
  int moves_left;
  int moved_tile; // 0 at the root
  size_t parent;  // the number of visits before its parent's
  double weight;
};

typedef void sample_visitor(void *context, const struct sampled_node *node);

// `width` is the number kept for each slack.
enum status sample_tree(const struct sampled_tree *tree, int width, uint64_t *seed, sample_visitor *visit,
                        void *context);
