// The kernel for tables, whose look-ups are bound by memory. It makes all children of a batch; then, view by
// view, it works out and prefetches every address, reads them, and drops the children that are out of bound.
// So a later view is probed only for survivors. Include slide.h first.
#pragma once

#include "tiles/pdb/order.h"

enum { KEY_PLANE = MAX_PLANES };

// The nodes to look up.
struct probed {
  uint32_t (*planes)[CHILD_NODES + PLANE_PADDING];
  const uint32_t *keys;
  int count;
};

struct placings {
  lanes pattern, set, blank, order;
};

// The state of the moved tile's pattern, as order_of numbers it. An unused slot holds -1, which counts
// nothing.
ALWAYS_INLINE struct placings place_lanes(const struct kernel_view *view, struct probed nodes, int first,
                                          int words, int slots) {
  struct placings placings = {.pattern = lanes_look_up(&view->pattern_of, LOAD(nodes.keys + first))};
  const lanes blank = LOAD(nodes.planes[words] + first) >> META_BLANK_SHIFT;
  lanes cells[MAX_SLOTS], lesser_later[MAX_SLOTS], greater_earlier[MAX_SLOTS];
  UNROLLED for (int slot = 0; slot < slots; slot++) {
    cells[slot] = lanes_all(-1);
    lesser_later[slot] = greater_earlier[slot] = lanes_all(0);
  }
  // One lane needs only its own pattern.
  const int lowest = LANES == 1 ? (int)*(const uint32_t *)&placings.pattern : 0;
  for (int number = lowest; number < (LANES == 1 ? lowest + 1 : view->count); number++) {
    const struct kernel_pattern *pattern = &view->patterns[number];
    const lane_mask own = lanes_equal(placings.pattern, lanes_all(number));
    placings.blank = lanes_select(own, lanes_look_up(&pattern->frame, blank), placings.blank);
    UNROLLED for (int slot = 0; slot < slots; slot++) {
      if (slot < pattern->first_slot) continue;
      lanes cell = LOAD(nodes.planes[pattern->words[slot]] + first) >> lanes_all(pattern->shifts[slot]);
      cells[slot] = lanes_select(own, lanes_look_up(&pattern->frame, cell), cells[slot]);
    }
  }
  UNROLLED for (int slot = 0; slot < slots; slot++) {
    placings.set |= lanes_bit(cells[slot]);
    UNROLLED for (int other = 0; other < slot; other++) {
      lane_mask inverted = lanes_greater(cells[other], cells[slot]);
      lesser_later[slot] = lanes_count_up(lesser_later[slot], inverted);
      greater_earlier[other] = lanes_count_up(greater_earlier[other], inverted);
    }
  }
  UNROLLED for (int slot = 1; slot < slots; slot++) {
    lanes later = lesser_later[slot] + (uint32_t)(slots - 1 - slot) - greater_earlier[slot];
    placings.order += lanes_small_product(lesser_later[slot], lanes_pick(FACTORIALS, later));
  }
  return placings;
}

ALWAYS_INLINE void place_nodes(const struct kernel_view *view, struct kernel_memory *restrict memory,
                               struct probed nodes, int words, int slots) {
  for (int first = 0; first < nodes.count; first += LANES) {
    const struct placings placings = place_lanes(view, nodes, first, words, slots);
    uint32_t sets[LANES];
    STORE(sets, placings.set);
    STORE(memory->patterns + first, placings.pattern);
    STORE(memory->entries + first, placings.blank);
    STORE(memory->orders + first, placings.order);
    for (int lane = 0; lane < MIN(nodes.count - first, LANES); lane++) {
      const struct layout *layout = view->patterns[memory->patterns[first + lane]].layout;
      __builtin_prefetch(memory->addresses[first + lane] = layout_record(layout, sets[lane])->words);
    }
  }
}

// The sets' records miss the cache too, so they are prefetched in a pass of their own. Leaves each node's
// word of its table prefetched in `addresses`, and its set's parity in `entries`.
static void request_for_view(const struct kernel_plan *plan, int number,
                             struct kernel_memory *restrict memory, struct probed nodes, int words) {
  const struct kernel_view *view = &plan->views[number];
  if (view->slots == 6) place_nodes(view, memory, nodes, words, 6);
  if (view->slots == 7) place_nodes(view, memory, nodes, words, 7);
  if (view->slots == 8) place_nodes(view, memory, nodes, words, 8);
  for (int node = 0; node < nodes.count; node++) {
    const struct kernel_pattern *pattern = &view->patterns[memory->patterns[node]];
    const struct set_record *record = (const void *)memory->addresses[node];
    const uint64_t *cohort =
        pattern->bits + record_cohort(record, memory->entries[node]) * pattern->cohort_words;
    __builtin_prefetch(memory->addresses[node] = (const uint32_t *)cohort + memory->orders[node] / 32, 0, 2);
    memory->entries[node] = record_parity(record);
  }
}

// Updates one view's plane and packs the survivors: onto the stack after the last view. Returns their number.
ALWAYS_INLINE int apply_entries(struct kernel_run *run, int view, int count, int words) {
  struct kernel_memory *restrict memory = run->memory;
  const int own_plane = words + 1 + view, planes = run->plan->planes;
  const bool last = view + 1 == run->plan->view_count;
  uint32_t *to = last ? memory->stack[0] + run->top : memory->batch[0];
  const size_t stride = last ? COUNT_OF(memory->stack[0]) : COUNT_OF(memory->batch[0]);
  uint32_t read[CHILD_NODES + LANES];
  for (int child = 0; child < count; child++) memcpy(&read[child], memory->addresses[child], sizeof *read);
  STORE(read + count, lanes_all(0));
  int kept = 0;
  for (int first = 0; first < count; first += LANES) {
    const lanes key = LOAD(memory->batch[KEY_PLANE] + first), word = LOAD(memory->batch[own_plane] + first);
    const lanes place = view_bit_shift(0) - lanes_look_up(&run->plan->views[view].pattern_of, key);
    const lanes changed = (LOAD(read + first) >> (LOAD(memory->orders + first) & 31) ^ word >> place) & 1;
    const lanes cost = (changed ^ LOAD(memory->entries + first)) << 1; // pdb_moved_farther
    const lane_mask within = mask_first(count - first) & ~lanes_greater(cost, word & 0xFF);
    STORE(memory->batch[own_plane] + first, (word ^ changed << place) - cost);
    for (int plane = 0; plane < planes; plane++)
      lanes_pack(to + plane * stride + kept, within, LOAD(memory->batch[plane] + first));
    if (!last) lanes_pack(memory->batch[KEY_PLANE] + kept, within, key);
    kept += mask_count(within);
  }
  return kept;
}

ALWAYS_INLINE int probe_eagerly(struct kernel_run *run, int count, int words) {
  struct kernel_memory *memory = run->memory;
  for (int view = 0; view < run->plan->view_count; view++) {
    request_for_view(run->plan, view, memory, (struct probed){memory->batch, memory->batch[KEY_PLANE], count},
                     words);
    run->lookups += count;
    count = apply_entries(run, view, count, words);
  }
  return count;
}

// Pops `count` nodes and puts their children in the batch. True if one is the goal.
ALWAYS_INLINE bool make_children(struct kernel_run *run, int count, int words) {
  struct kernel_memory *restrict memory = run->memory;
  const struct kernel_plan *restrict plan = run->plan;
  run->top -= count;
  int made = 0;
  lane_mask at_goal = lanes_have(lanes_all(0), 1);
  for (int first = run->top; first < run->top + count; first += LANES) {
    struct parents parents = load_parents(memory->stack[0] + first, COUNT_OF(memory->stack[0]), words,
                                          run->top + count - first, run->after);
    UNROLLED for (int direction = 0; direction < DIRECTIONS; direction++) {
      if (LANES == 1 && !mask_any(lanes_have(parents.after, 1U << direction))) continue;
      struct slid child = slide(plan, &parents, words, direction);
      UNROLLED for (int word = 0; word < words; word++)
          lanes_pack(memory->batch[word] + made, child.allowed, child.cells[word]);
      lanes_pack(memory->batch[words] + made, child.allowed, child.meta);
      lanes_pack(memory->batch[KEY_PLANE] + made, child.allowed, child.tile_key);
      for (int plane = words + 1; plane < plan->planes; plane++)
        lanes_pack(memory->batch[plane] + made, child.allowed, LOAD(memory->stack[plane] + first));
      made += mask_count(child.allowed);
      at_goal |= child.at_goal;
    }
  }
  run->generated = made;
  return mask_any(at_goal);
}
