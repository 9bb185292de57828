#include "tiles/ladder.h"

#include "base/memory.h"
#include "tiles/pdb/views.h"

#include <math.h>

// Rough seconds on one thread. Only their ratios matter, but for the comparison with the timeout.
static const double MANHATTAN_NODE = 1.5e-9, TABLE_NODE = 15e-9, BEST_FIRST_NODE = 100e-9;
static const double BUILDING_A_STATE = 20e-9;
// A twentieth of the real cost: a table that is there should be used for all but the easiest boards.
static const double LOADING_A_BYTE = 0.03e-9, FREE_BYTES = 8 << 20;

static void add_rung(struct ladder *ladder, const char *heuristic) {
  ladder->rungs[ladder->count++].heuristic = heuristic;
}

void ladder_create(struct ladder *ladder, const struct puzzle *puzzle, double timeout) {
  *ladder = (struct ladder){puzzle, timeout};
  const bool square = puzzle->width == puzzle->height;
  add_rung(ladder, "manhattan");
  if (puzzle->cells < 10) return;
  if (puzzle->cells > 16) add_rung(ladder, "pdb:blocks-4");
  add_rung(ladder, !square ? "pdb:blocks-6" : puzzle->width == 4 ? "pdb:6-6-3" : "pdb:6-6-6-6");
  if (puzzle->cells > 12 && puzzle->cells <= 21)
    add_rung(ladder, square ? "pdb:7-8" : puzzle->cells <= 16 ? "pdb:blocks-8" : "pdb:blocks-7");
}

double ladder_seconds(const struct ladder *ladder, uint64_t nodes) {
  return (double)nodes * (ladder->current ? TABLE_NODE : MANHATTAN_NODE);
}

static double price_of(const struct ladder *ladder, const char *heuristic) {
  struct error unused;
  struct views *views = memory_array(1, sizeof *views);
  double price = INFINITY;
  if (views && !views_plan(views, ladder->puzzle, strchr(heuristic, ':') + 1, &unused)) {
    price = 1e-12;
    for (const struct pdb *table = views->tables; table < views->tables + views->table_count; table++) {
      double bytes = layout_least_bytes(ladder->puzzle->cells, __builtin_popcount(table->spec.home));
      price += cache_has(&table->spec) ? fmax(bytes - FREE_BYTES, 0) * LOADING_A_BYTE
                                       : 8 * bytes * BUILDING_A_STATE;
    }
  }
  memory_free(views);
  return ladder->timeout && price > ladder->timeout ? INFINITY : price;
}

static void move_to(struct ladder *ladder, int rung) {
  ladder->current = rung;
  ladder->spent = 0;
  ladder->boards = 1;
}

// What was spent counts as well, since a search that has run long is likely to run as long again. Each rung
// that is affordable shrinks the work that could pay for the next.
void ladder_climb(struct ladder *ladder, double expected, size_t boards_after) {
  enum { GAIN_OF_A_RUNG = 100 };
  // A few boards say little about the rest, so their mean is taken as if two easy ones had come first.
  double work =
      1e-9 + ladder->spent + expected + ladder->spent * (double)boards_after / (double)(ladder->boards + 2);
  for (int number = ladder->current + 1; number < ladder->count; number++) {
    struct rung *rung = &ladder->rungs[number];
    if (!rung->price) rung->price = price_of(ladder, rung->heuristic);
    if (rung->price > work) continue;
    move_to(ladder, number);
    work /= GAIN_OF_A_RUNG;
  }
}

void ladder_climb_for_best_first(struct ladder *ladder, int manhattan, double weight, size_t boards_after) {
  const double with_manhattan = BEST_FIRST_NODE * pow(1.5, manhattan / (weight * weight));
  for (int before = -1; before != ladder->current;) {
    before = ladder->current;
    ladder->spent += with_manhattan / pow(300, ladder->current);
    ladder_climb(ladder, 0, boards_after);
  }
}

bool ladder_step_down(struct ladder *ladder) {
  if (!ladder->current) return false;
  ladder->rungs[ladder->current].price = INFINITY;
  int rung = ladder->current - 1;
  while (isinf(ladder->rungs[rung].price)) rung--;
  move_to(ladder, rung);
  return true;
}
