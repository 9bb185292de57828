// Estimates the nodes that IDA* would expand on 24-puzzles with known optima, by sampling its trees.
//
//   tree_sizes HEURISTIC < TSV    rows of an id, the 25 cells for the blank-first goal, and the optimum
#include "base/isa.h"
#include "base/machine.h"
#include "tiles/sampling.h"

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES_A_STRATUM = 512, AUTOMATON_DEPTH = 12 };

struct row {
  long id, optimum;
  struct board board;
};

static bool parse_row(char *line, struct row *row) {
  uint32_t seen = 0;
  row->id = strtol(line, &line, 10);
  for (int cell = 0; cell < MAX_CELLS; cell++) {
    const unsigned long tile = strtoul(line, &line, 10);
    if (tile >= MAX_CELLS) return false;
    seen |= 1U << tile;
    row->board.tiles[cell] = tile;
    if (!tile) row->board.blank = cell;
  }
  row->optimum = strtol(line, NULL, 10);
  return __builtin_popcount(seen) == MAX_CELLS && row->optimum > 0;
}

static void add_weight(void *total, const struct sampled_node *node) { *(double *)total += node->weight; }

static bool add_iteration(struct sampled_tree tree, long bound, uint64_t *seed, double *total) {
  tree.bound = (int)bound;
  return !sample_tree(&tree, SAMPLES_A_STRATUM, seed, add_weight, total);
}

static bool estimate_rows(struct sampled_tree tree) {
  double all_proofs = 0, all_last = 0;
  uint64_t seed = 1;
  puts("id\tbelow the optimum\tthe whole last iteration");
  for (char line[256]; fgets(line, sizeof line, stdin);) {
    struct row row = {0};
    if (!parse_row(line, &row)) continue;
    tree.root = row.board;
    double proof = 0, last = 0;
    // Earlier iterations than these add under a thousandth.
    for (long bound = row.optimum - 8; bound <= row.optimum; bound += 2)
      if (!add_iteration(tree, bound, &seed, bound < row.optimum ? &proof : &last)) return false;
    printf("%ld\t%.3g\t%.3g\n", row.id, proof, last);
    all_proofs += proof;
    all_last += last;
  }
  printf("all\t%.3g\t%.3g\n", all_proofs, all_last);
  return true;
}

int main(int count, char **arguments) {
  if (count != 2) return fputs("usage: tree_sizes HEURISTIC < TSV\n", stderr), 2;
  struct error error = {"out of memory"};
  struct puzzle puzzle;
  struct board goal;
  struct heuristic heuristic;
  struct automaton automaton;
  isa_choose(NULL, &error);
  threads_use(machine_cpus());
  goal_named("first", (struct shape){5, 5}, &goal);
  puzzle_create(&puzzle, (struct shape){5, 5}, &goal);
  if (heuristic_create(&heuristic, &puzzle, arguments[1], &error) ||
      automaton_create(&automaton, &puzzle, AUTOMATON_DEPTH) ||
      !estimate_rows((struct sampled_tree){&heuristic, &automaton}))
    return fprintf(stderr, "%s\n", error.message), 1;
  return 0;
}
