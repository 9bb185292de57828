// A move takes one tile one step, so the tiles' distances from home add up to a lower bound.
#include "tiles/heuristics/manhattan.h"

#include "tiles/heuristics/define.h"

static int evaluate(const struct heuristic *heuristic, const struct board *board, uint32_t *memo) {
  return manhattan_distance(heuristic->puzzle, board);
}

static int update(const struct heuristic *heuristic, const struct board *board, struct tile_move move,
                  int parent_estimate, uint32_t *memo) {
  return parent_estimate + manhattan_change(heuristic->puzzle, move);
}

HEURISTIC(.name = "manhattan",
          .description = "the sum of the tiles' distances from home, in rows and columns", .admissible = true,
          .consistent = true, .evaluate = evaluate, .update = update, .kernel = KERNEL_MANHATTAN);
