#include "search/best_first.h"

#include "base/memory.h"

#include <math.h>

bool best_first_create(struct best_first *search, const struct space *space, double weight) {
  const size_t item_bytes = space->item_words * sizeof(uint64_t),
               children = (size_t)SPACE_BATCH * space->max_children;
  *search = (struct best_first){.space = space,
                                .weight = weight,
                                .queue = queue_create(space->item_words),
                                .parents = memory_array(SPACE_BATCH, item_bytes),
                                .nearer = memory_array(children, item_bytes),
                                .farther = memory_array(children, item_bytes),
                                .strangers = memory_array(children, sizeof(uint16_t))};
  for (int h = 0; h < QUEUE_ESTIMATES; h++) search->weighted[h] = (int)(weight * h);
  int depth_bits = weight > 1 ? 16 : 8; // only greedy paths outgrow a byte
  if (!search->parents || !search->nearer || !search->farther || !search->strangers ||
      !space_create_table(space, depth_bits, &search->table))
    return false;
  search->table.solo = true;
  return batch_create(&search->batch, space, search->table.words);
}

void best_first_destroy(struct best_first *search) {
  queue_destroy(&search->queue);
  table_destroy(&search->table);
  batch_destroy(&search->batch);
  memory_free(search->parents);
  memory_free(search->nearer);
  memory_free(search->farther);
  memory_free(search->strangers);
}

bool best_first_push_start(struct best_first *search) {
  const struct space *space = search->space;
  int bucket = queue_bucket(search->weighted[space->start_estimate], space->start_estimate);
  return queue_push(&search->queue, bucket, space->start, 1);
}

// Nearly all children are one nearer or one farther by the estimate. They are sorted out without a branch,
// and queued as two runs.
ALWAYS_INLINE bool queue_children(struct best_first *search, size_t count, int estimate, int words) {
  const struct children children = search->batch.children;
  uint64_t *nearer = search->nearer, *farther = search->farther;
  uint16_t *others = search->strangers;
  size_t nearer_count = 0, farther_count = 0;
  for (size_t child = 0; child < count; child++) {
    const int kind = (int)((uint32_t)children.owner_steps[child] << 16 | children.estimates[child]);
    for (int word = 0; word < words; word++)
      nearer[nearer_count * words + word] = farther[farther_count * words + word] =
          children.items[child * words + word];
    others[child - nearer_count - farther_count] = child;
    nearer_count += kind == estimate - 1;
    farther_count += kind == estimate + 1;
  }
  bool queued = (!nearer_count ||
                 queue_push(&search->queue, best_first_bucket(search, estimate - 1), nearer, nearer_count)) &&
                (!farther_count ||
                 queue_push(&search->queue, best_first_bucket(search, estimate + 1), farther, farther_count));
  for (const uint16_t *child = others; queued && child < others + (count - nearer_count - farther_count);
       child++) {
    if (children.owner_steps[*child]) {
      search->strangers[search->stranger_count++] = *child;
    } else {
      queued = queue_push(&search->queue, best_first_bucket(search, children.estimates[*child]),
                          children.items + *child * words, 1);
    }
  }
  return queued;
}

enum status best_first_step(struct best_first *search, int bucket) {
  const struct space *space = search->space;
  int estimate = queue_h(bucket), depth = queue_f(bucket) - search->weighted[estimate];
  search->stranger_count = 0;
  search->child_depth = depth + 1;
  if (search->child_depth >> search->table.value_bits) return STATUS_BOUND_LIMIT;
  enum status status = table_reserve(&search->table, search->settled + SPACE_BATCH);
  if (status) return status;
  size_t count = queue_pop(&search->queue, bucket, SPACE_BATCH, search->parents);
  count = batch_settle(&search->batch, space, &search->table, search->parents, count, depth);
  search->settled += count;
  search->found =
      estimate == 0 && visited_depth(&(struct visited){&search->table, 1}, space, space->goal) >= 0;
  if (search->found) return STATUS_OK;
  size_t made = space->expand(space->context, search->parents, count, estimate, &search->batch.children);
  counts_add(&search->counts, (struct counts){count, made});
  bool queued = space->item_words == 1 ? queue_children(search, made, estimate, 1)
                                       : queue_children(search, made, estimate, space->item_words);
  return queued ? STATUS_OK : STATUS_MEMORY_LIMIT;
}

// Some open state lies on an optimal path with its best g, and its priority is at most weight * optimum.
int best_first_lower_bound(const struct best_first *search, int f) {
  return MAX(search->space->start_estimate, (int)ceil(f / search->weight - 1e-9));
}
