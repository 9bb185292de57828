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
};

typedef void sample_visitor(void *context, const struct board *board, int moves_left, double weight);

// `width` is the number kept for each slack.
enum status sample_tree(const struct sampled_tree *tree, int width, uint64_t *seed, sample_visitor *visit,
                        void *context);
