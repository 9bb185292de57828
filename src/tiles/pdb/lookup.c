// Table look-ups for one board at a time. The kernels have their own, for batches.
#include "tiles/pdb/order.h"
#include "tiles/pdb/views.h"

// A pattern's state, in its table's frame.
struct placing {
  uint32_t set;
  int blank;
  uint8_t cells[MAX_PATTERN];
};

struct entry {
  unsigned bit, parity;
};

static void locate_tiles(const struct board *board, int cells, uint8_t *cell_of) {
  for (int cell = 0; cell < cells; cell++) cell_of[board->tiles[cell]] = cell;
}

static struct placing place(const struct pattern *pattern, const uint8_t *cell_of) {
  struct placing placing = {.blank = pattern->frame[cell_of[0]]};
  for (int i = 0; i < pattern->count; i++) {
    placing.cells[i] = pattern->frame[cell_of[pattern->tiles[i]]];
    placing.set |= 1U << placing.cells[i];
  }
  return placing;
}

static struct entry look_up(const struct pdb *table, const struct placing *placing) {
  const struct set_record *record = layout_record(table->layout, placing->set);
  uint32_t order = order_of(placing->cells, table->layout->tiles);
  return (struct entry){pdb_bit(table, record_cohort(record, placing->blank), order), record_parity(record)};
}

// Makes a move that leads nearer. Only the goal has none.
static bool step_nearer(const struct pdb *table, struct placing *placing, unsigned *bit) {
  struct pattern_move moves[MAX_PATTERN_MOVES];
  uint32_t region = region_around(table->spec.shape, placing->set, placing->blank);
  for (int i = layout_moves(table->layout, placing->set, region, moves); i--;) {
    struct placing child = *placing;
    child.set ^= 1U << moves[i].from | 1U << moves[i].to;
    child.blank = moves[i].from;
    *(uint8_t *)memchr(child.cells, moves[i].from, sizeof child.cells) = moves[i].to;
    struct entry entry = look_up(table, &child);
    if (pdb_moved_farther(*bit, entry.bit, entry.parity)) continue;
    *placing = child;
    *bit = entry.bit;
    return true;
  }
  return false;
}

int views_evaluate(const struct views *views, const struct board *board, uint32_t *words) {
  uint8_t cell_of[MAX_CELLS] = {0};
  locate_tiles(board, views->puzzle->cells, cell_of);
  uint32_t greatest = 0;
  for (const struct view *view = views->each; view < views->each + views->count; view++, words++) {
    *words = 0;
    for (int number = 0; number < view->count; number++) {
      const struct pdb *table = view->patterns[number].table;
      struct placing placing = place(&view->patterns[number], cell_of);
      unsigned bit = look_up(table, &placing).bit;
      *words |= bit << view_bit_shift(number);
      for (int steps = 0; steps < BFS_MAX_DEPTH && step_nearer(table, &placing, &bit); steps++) ++*words;
    }
    greatest = MAX(greatest, *words & view->sum_mask);
  }
  return (int)greatest;
}

int views_update(const struct views *views, const struct board *board, int moved_tile, uint32_t *words) {
  uint8_t cell_of[MAX_CELLS] = {0};
  locate_tiles(board, views->puzzle->cells, cell_of);
  uint32_t greatest = 0;
  for (const struct view *view = views->each; view < views->each + views->count; view++, words++) {
    const int number = view->pattern_of[moved_tile], shift = view_bit_shift(number);
    struct placing placing = place(&view->patterns[number], cell_of);
    struct entry entry = look_up(view->patterns[number].table, &placing);
    unsigned parent_bit = *words >> shift & 1;
    *words = (*words ^ (parent_bit ^ entry.bit) << shift) +
             2 * pdb_moved_farther(parent_bit, entry.bit, entry.parity) - 1;
    greatest = MAX(greatest, *words & view->sum_mask);
  }
  return (int)greatest;
}
