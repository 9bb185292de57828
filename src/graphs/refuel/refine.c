// The walks are ng-routes (Baldacci, Mingozzi and Roberti 2011), whose memories grow only where the cheapest
// walks have loops (Roberti and Mingozzi 2014, "Dynamic ng-path relaxation for the delivery man problem").
// One sweep from the first layer builds the new diagram and its costs so far. With the old diagram's costs to
// go, they bound the tours through each way, so most new states are never made.
#include "graphs/refuel/refine.h"

#include "base/memory.h"
#include "base/stop.h"

#include <string.h>

bool recall_create(struct recall *recall, int stops) {
  *recall =
      (struct recall){stops, memory_array(stops, sizeof(int)),
                      memory_array(stops, MOST_REMEMBERED * sizeof(uint16_t)), memory_array(stops, stops)};
  return recall->counts && recall->remembered && recall->bits;
}

void recall_destroy(struct recall *recall) {
  memory_free(recall->counts), memory_free(recall->remembered), memory_free(recall->bits);
}

static bool remember(struct recall *recall, int stop, int other) {
  uint8_t *bit = &recall->bits[stop * recall->stops + other];
  if (*bit || stop == other || recall->counts[stop] == MOST_REMEMBERED) return false;
  recall->remembered[stop * MOST_REMEMBERED + recall->counts[stop]] = (uint16_t)other;
  *bit = (uint8_t)++recall->counts[stop];
  return true;
}

void recall_forbid_loops(struct recall *recall, const int *walks, int count, int most) {
  const int stops = recall->stops;
  for (int legs = 2; legs < stops; legs++)
    for (const int *walk = walks; walk < walks + count * (stops + 1); walk += stops + 1)
      for (int first = 1; first + legs < stops && most > 0; first++)
        for (int i = 1; walk[first] == walk[first + legs] && i < legs; i++)
          most -= remember(recall, walk[first + i], walk[first]);
}

static inline uint32_t bit_for(const struct recall *recall, int stop, int other) {
  return (uint32_t)(UINT64_C(1) << recall->bits[stop * recall->stops + other] >> 1);
}

static uint32_t memory_after(const struct recall *recall, int from, uint32_t memory, int to) {
  uint32_t kept = bit_for(recall, to, from);
  for (; memory; memory &= memory - 1)
    kept |= bit_for(recall, to, recall->remembered[from * MOST_REMEMBERED + __builtin_ctz(memory)]);
  return kept;
}

// A new state of the layer in hand or of the next.
struct split {
  uint32_t old_state, memory;
  uint32_t sibling; // 1 + the last earlier split of the same old state, or 0
};

struct split_layer {
  struct split *splits;
  int32_t *rows; // costs so far
  size_t count, split_capacity, row_capacity;
};

struct refinery {
  const struct diagram *old;
  const struct tariff *tariff;
  const struct recall *recall;
  const struct row_kernels *kernels;
  int64_t limit;
  struct diagram fresh;
  size_t way_count;
  uint32_t *last_splits; // for each old state, as `sibling`
  struct split_layer now, next;
};

// Its place in the next layer, or -1 when the memory is not there.
static int64_t find_split(struct refinery *work, uint32_t old_state, uint32_t memory) {
  struct split_layer *next = &work->next;
  for (uint32_t at = work->last_splits[old_state]; at; at = next->splits[at - 1].sibling)
    if (next->splits[at - 1].memory == memory) return at - 1;
  const size_t width = work->tariff->shape.width, place = next->count++;
  if (!memory_ensure(&next->splits, &next->split_capacity, next->count, sizeof(struct split)) ||
      !memory_ensure(&next->rows, &next->row_capacity, next->count * width, sizeof(int32_t)))
    return -1;
  next->splits[place] = (struct split){old_state, memory, work->last_splits[old_state]};
  work->last_splits[old_state] = (uint32_t)next->count;
  for (size_t room = 0; room < width; room++) next->rows[place * width + room] = ROW_CAP;
  return (int64_t)place;
}

static bool follow_ways(struct refinery *work, size_t place, size_t number, size_t next_layer) {
  const struct tariff *tariff = work->tariff;
  const struct split split = work->now.splits[place];
  const int from = (int)work->old->states[split.old_state].stop;
  int32_t *leaving = work->now.rows + place * tariff->shape.width;
  for (int room = tariff->shape.levels - 1; tariff->premiums[from] != NO_PREMIUM && room >= 0; room--)
    leaving[room] = MIN(leaving[room], leaving[room + 1] + tariff->premiums[from]);
  if (!diagram_add_state(&work->fresh, number, from) ||
      !memory_ensure(&work->fresh.ways, &work->fresh.way_capacity, work->way_count + work->old->stops,
                     sizeof(struct way)))
    return false;
  work->fresh.states[number].first_way = (uint32_t)work->way_count;
  FOR_WAYS(way, work->old, split.old_state) {
    const int to = (int)way->leg - from * work->old->stops;
    const struct toll toll = tariff->tolls[way->leg];
    if (split.memory & bit_for(work->recall, from, to)) continue;
    int32_t through =
        work->kernels->meet(leaving, diagram_row(work->old, tariff, way->target), toll.steps, tariff->shape);
    if ((int64_t)through + toll.cost > work->limit) continue;
    int64_t target = find_split(work, way->target, memory_after(work->recall, from, split.memory, to));
    if (target < 0) return false;
    work->kernels->drive(work->next.rows + target * tariff->shape.width, leaving, toll, tariff->shape);
    work->fresh.ways[work->way_count++] = (struct way){(uint32_t)(next_layer + target), way->leg};
  }
  return true;
}

static enum status sweep(struct refinery *work) {
  if (find_split(work, 0, 0) < 0) return STATUS_MEMORY_LIMIT;
  work->next.rows[work->tariff->start_room] = 0;
  size_t states = 0;
  for (int layer = 0; layer <= work->old->stops; layer++) {
    struct split_layer done = work->now;
    work->now = work->next;
    work->next = done;
    work->next.count = 0;
    work->fresh.layers[layer] = (uint32_t)states;
    for (size_t place = 0; place < work->now.count; place++) {
      if (stop_requested()) return stop_status();
      if (!follow_ways(work, place, states + place, states + work->now.count)) return STATUS_MEMORY_LIMIT;
    }
    states += work->now.count;
  }
  return diagram_finish(&work->fresh, states, work->way_count) ? STATUS_OK : STATUS_MEMORY_LIMIT;
}

enum status diagram_refine(struct diagram *diagram, const struct tariff *tariff,
                           const struct recall *recall) {
  struct refinery work = {diagram,
                          tariff,
                          recall,
                          row_kernels(),
                          tariff_limit(tariff) - tariff->constant,
                          .last_splits = memory_array(diagram_states(diagram), sizeof(uint32_t))};
  enum status status =
      diagram_start(&work.fresh, diagram->stops) && work.last_splits ? sweep(&work) : STATUS_MEMORY_LIMIT;
  void *blocks[] = {work.last_splits, work.now.splits, work.now.rows, work.next.splits, work.next.rows};
  for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(blocks[i]);
  if (status) return diagram_destroy(&work.fresh), status;
  // Fresh pages are dear, so the room for the rows is handed on.
  work.fresh.rows = diagram->rows;
  work.fresh.row_bytes = diagram->row_bytes;
  diagram->rows = NULL;
  diagram_destroy(diagram);
  *diagram = work.fresh;
  return STATUS_OK;
}
