#include "tiles/fit/choose.h"

#include "base/memory.h"
#include "tiles/fit/menu.h"
#include "tiles/pdb/lookup.h"
#include "tiles/sampling.h"

#include <math.h>
#include <stdio.h>

enum { FIRST_ROUND = 3, SECOND_ROUND = 4 }; // partitions after each; a fifth saves as much as it costs
static const double LEAST_SAVING = 0.1;     // a share of the nodes

enum { BIT_SHIFT = 7, DISTANCE_MASK = (1 << BIT_SHIFT) - 1 };

struct sample {
  double weight; // 0 once a chosen partition prunes it
  int moves_left;
  uint8_t entries[MENU_PATTERNS]; // by pattern: its table's bit, above its distance
};

// One direction.
struct trial {
  const struct fit_request *request;
  struct puzzle puzzle;
  struct board start;
  struct menu menu;
  struct fit fit;
  struct sample root, *samples;
  size_t count, capacity;
  double nodes;
  enum status status;
};

bool fit_suits(const struct heuristic *heuristic) {
  return heuristic->kind->kernel == KERNEL_TABLES &&
         ((const struct views *)heuristic->state)->each[0].count <= FIT_PATTERNS;
}

static void evaluate_root(struct trial *trial) {
  uint8_t cell_of[MAX_CELLS];
  locate_tiles(&trial->start, trial->puzzle.cells, cell_of);
  for (int number = 1; number < trial->menu.pattern_count; number++) {
    const struct pattern *pattern = &trial->menu.patterns[number];
    const struct placing placing = pattern_placing(pattern, cell_of);
    trial->root.entries[number] =
        placing_entry(pattern->table, &placing).bit << BIT_SHIFT | placing_distance(pattern->table, placing);
  }
}

static void follow_move(const struct trial *trial, const struct sampled_node *node, uint8_t *entries) {
  const struct menu *menu = &trial->menu;
  const struct pattern *moved[MENU_PATTERNS];
  struct entry found[MENU_PATTERNS];
  uint8_t cell_of[MAX_CELLS];
  int count = 0;
  for (int number = 1; number < menu->pattern_count; number++) {
    moved[count] = &menu->patterns[number];
    count += (int)(menu->homes[number] >> trial->puzzle.home[node->moved_tile] & 1);
  }
  locate_tiles(&node->board, trial->puzzle.cells, cell_of);
  patterns_look_up(moved, count, cell_of, found);
  for (int i = 0; i < count; i++) {
    uint8_t *entry = &entries[moved[i] - menu->patterns];
    const unsigned farther = pdb_moved_farther(*entry >> BIT_SHIFT, found[i].bit, found[i].parity);
    *entry = found[i].bit << BIT_SHIFT | ((*entry & DISTANCE_MASK) + 2 * farther - 1);
  }
}

static void keep_sample(void *context, const struct sampled_node *node) {
  struct trial *trial = context;
  if (!memory_ensure(&trial->samples, &trial->capacity, trial->count + 1, sizeof *trial->samples))
    trial->status = STATUS_MEMORY_LIMIT;
  if (trial->status) return;
  struct sample *sample = &trial->samples[trial->count++];
  *sample = node->moved_tile ? trial->samples[node->parent] : trial->root;
  sample->weight = node->weight;
  sample->moves_left = node->moves_left;
  if (node->moved_tile) follow_move(trial, node, sample->entries);
}

static int estimate_of(const struct sample *sample, const uint16_t *partition) {
  int sum = 0;
  for (int part = 0; part < FIT_PATTERNS; part++) sum += sample->entries[partition[part]] & DISTANCE_MASK;
  return sum;
}

static int highest_at_root(const struct trial *trial) {
  const struct menu *menu = &trial->menu;
  int best = 0;
  for (int i = 1; i < menu->count; i++)
    if (estimate_of(&trial->root, menu->partitions[i]) > estimate_of(&trial->root, menu->partitions[best]))
      best = i;
  return best;
}

// -1 if none prunes enough to pay for its look-ups.
static int best_pruner(const struct trial *trial) {
  const struct menu *menu = &trial->menu;
  double pruned[MENU_PARTITIONS] = {0};
  for (const struct sample *sample = trial->samples; sample < trial->samples + trial->count; sample++)
    for (int i = 0; sample->weight && i < menu->count; i++)
      pruned[i] += sample->weight * (estimate_of(sample, menu->partitions[i]) > sample->moves_left);
  int best = 0;
  for (int i = 1; i < menu->count; i++)
    if (pruned[i] > pruned[best]) best = i;
  return pruned[best] > LEAST_SAVING * trial->nodes ? best : -1;
}

static void add_partition(struct trial *trial, int chosen) {
  const uint16_t *partition = trial->menu.partitions[chosen];
  for (int part = 0; part < FIT_PATTERNS; part++)
    trial->fit.homes[trial->fit.count][part] = trial->menu.homes[partition[part]];
  trial->fit.count++;
  for (struct sample *sample = trial->samples; sample < trial->samples + trial->count; sample++)
    if (estimate_of(sample, partition) > sample->moves_left) sample->weight = 0;
}

static void count_nodes(struct trial *trial) {
  trial->nodes = 0;
  for (size_t i = 0; i < trial->count; i++) trial->nodes += trial->samples[i].weight;
}

// The menu has obtained the tables, so this only reads them, and both directions may run at once.
static void draw_samples(struct trial *trial) {
  const struct fit_request *request = trial->request;
  struct fitted fitted;
  uint64_t seed = trial->fit.count;
  trial->count = 0;
  enum status status =
      fitted_create(&fitted, request->tables, &request->board, &trial->fit, &(struct error){""});
  const struct sampled_tree tree = {&fitted.heuristic, request->automaton, trial->start, request->bound};
  if (!status) status = sample_tree(&tree, request->width, &seed, keep_sample, trial);
  fitted_destroy(&fitted);
  if (!trial->status) trial->status = status;
}

static void add_pruners(struct trial *trial, uint32_t wanted) {
  if (!trial->status) draw_samples(trial);
  for (int chosen;
       count_nodes(trial), !trial->status && trial->fit.count < wanted && (chosen = best_pruner(trial)) >= 0;)
    add_partition(trial, chosen);
}

// The first partition is only a guess, so it must win its place again in the second round.
static void run_trial(struct trial *trial) {
  struct fit *fit = &trial->fit;
  trial->nodes = INFINITY;
  if (!trial->menu.count) return;
  evaluate_root(trial);
  add_partition(trial, highest_at_root(trial));
  add_pruners(trial, FIRST_ROUND);
  if (fit->count > 1) memmove(fit->homes, fit->homes + 1, fit->count-- * sizeof *fit->homes);
  add_pruners(trial, SECOND_ROUND);
  memory_free(trial->samples);
}

enum status fit_choose(struct fit *fit, const struct fit_request *request, struct error *error) {
  const struct puzzle *puzzle = request->tables->puzzle;
  *fit = (struct fit){0};
  struct trial *trials = memory_array(2, sizeof *trials);
  if (!trials) return STATUS_MEMORY_LIMIT;
  enum status status = STATUS_OK;
  for (int backward = 0; !status && backward < 2; backward++) {
    struct trial *trial = &trials[backward];
    trial->request = request;
    trial->start = backward ? puzzle->goal : request->board;
    trial->fit.backward = backward;
    fit_aim(&trial->puzzle, puzzle, &request->board, backward);
    status = menu_create(&trial->menu, &trial->puzzle, request->tables->state, error);
  }
  if (!status) {
#pragma omp parallel for
    for (int backward = 0; backward < 2; backward++) run_trial(&trials[backward]);
    status = MAX(trials[0].status, trials[1].status);
  }
  if (!status) *fit = trials[trials[1].nodes < trials[0].nodes].fit;
  memory_free(trials);
  return status;
}
