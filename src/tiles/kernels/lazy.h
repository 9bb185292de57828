// The kernel for collections. Each view is probed only for the children that still follow it and that no
// earlier view has pruned; views_drop says which views a node follows. Include probe.h first.
#pragma once

enum { CHOSEN_KEY_PLANE = MAX_CELL_WORDS + 1 };

// Copies out the children that need the view. Returns their number.
ALWAYS_INLINE int choose_children(struct kernel_memory *restrict memory, int own_plane, int count,
                                  int words) {
  static const uint32_t LANE_NUMBERS[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  int chosen = 0;
  for (int first = 0; first < count; first += LANES) {
    const lanes slack = (LOAD(memory->batch[own_plane] + first) | LOAD(memory->pruned + first)) & 0xFF;
    const lane_mask needs = lanes_greater(lanes_all(DROPPED_SLACK), slack);
    lanes_pack(memory->chosen_children + chosen, needs, LOAD(LANE_NUMBERS) + (uint32_t)first);
    chosen += mask_count(needs);
  }
  for (int i = 0; i < chosen; i++) {
    const uint32_t child = memory->chosen_children[i];
    UNROLLED for (int plane = 0; plane <= words; plane++) memory->chosen[plane][i] =
        memory->batch[plane][child];
    memory->chosen[CHOSEN_KEY_PLANE][i] = memory->batch[KEY_PLANE][child];
  }
  return chosen;
}

ALWAYS_INLINE void apply_to_chosen(const struct kernel_view *view, struct kernel_memory *restrict memory,
                                   int own_plane, int chosen) {
  for (int i = 0; i < chosen; i++) {
    uint32_t read;
    memcpy(&read, memory->addresses[i], sizeof read);
    const uint32_t child = memory->chosen_children[i], word = memory->batch[own_plane][child];
    const int place = view_bit_shift(view->pattern_of.bytes[memory->chosen[CHOSEN_KEY_PLANE][i]]);
    const uint32_t changed = (read >> memory->orders[i] % 32 ^ word >> place) & 1;
    const uint32_t cost = (changed ^ memory->entries[i]) << 1; // pdb_moved_farther
    memory->batch[own_plane][child] = (word ^ changed << place) - cost;
    memory->pruned[child] = -(uint32_t)(cost > (word & 0xFF));
  }
}

// Packs the children that are left onto the stack, and drops their idle views. Returns their number.
ALWAYS_INLINE int push_survivors(struct kernel_run *run, int count, int words) {
  struct kernel_memory *restrict memory = run->memory;
  const int planes = run->plan->planes;
  int top = run->top;
  for (int first = 0; first < count; first += LANES) {
    const lane_mask within = lanes_equal(LOAD(memory->pruned + first), lanes_all(0));
    lanes least = lanes_all(DROPPED_SLACK);
    for (int plane = words + 1; plane < planes; plane++) {
      const lanes slack = LOAD(memory->batch[plane] + first) & 0xFF;
      least = lanes_select(lanes_greater(least, slack), slack, least);
    }
    UNROLLED for (int plane = 0; plane <= words; plane++)
        lanes_pack(memory->stack[plane] + top, within, LOAD(memory->batch[plane] + first));
    for (int plane = words + 1; plane < planes; plane++) {
      const lanes word = LOAD(memory->batch[plane] + first);
      const lane_mask idle = lanes_greater(word & 0xFF, least * IDLE_SLACK_FACTOR);
      lanes_pack(memory->stack[plane] + top, within, lanes_select(idle, lanes_all(DROPPED_SLACK), word));
    }
    top += mask_count(within);
  }
  return top - run->top;
}

ALWAYS_INLINE int probe_lazily(struct kernel_run *run, int count, int words) {
  struct kernel_memory *restrict memory = run->memory;
  const struct kernel_plan *plan = run->plan;
  memset(memory->pruned, 0, count * sizeof *memory->pruned);
  STORE(memory->pruned + count, lanes_all(-1));
  for (int view = 0; view < plan->view_count; view++) {
    const int chosen = choose_children(memory, words + 1 + view, count, words);
    request_for_view(plan, view, memory,
                     (struct probed){memory->chosen, memory->chosen[CHOSEN_KEY_PLANE], chosen}, words);
    apply_to_chosen(&plan->views[view], memory, words + 1 + view, chosen);
    run->lookups += chosen;
  }
  return push_survivors(run, count, words);
}
