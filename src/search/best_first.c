#include "search/best_first.h"

#include "base/memory.h"

#include <math.h>

bool best_first_create(struct best_first *search, const struct space *space, double weight) {
  *search =
      (struct best_first){.space = space,
                          .weight = weight,
                          .queue = queue_create(space->item_words),
                          .parents = memory_array((size_t)SPACE_BATCH * space->item_words, sizeof(uint64_t))};
  for (int h = 0; h < QUEUE_ESTIMATES; h++) search->weighted[h] = (int)(weight * h);
  int depth_bits = weight > 1 ? 16 : 8; // only greedy paths outgrow a byte
  return search->parents && space_create_table(space, depth_bits, &search->table) &&
         batch_create(&search->batch, space, search->table.words);
}

void best_first_destroy(struct best_first *search) {
  queue_destroy(&search->queue);
  table_destroy(&search->table);
  batch_destroy(&search->batch);
  memory_free(search->parents);
}

bool best_first_push_start(struct best_first *search) {
  const struct space *space = search->space;
  int bucket = queue_bucket(search->weighted[space->start_estimate], space->start_estimate);
  return queue_push(&search->queue, bucket, space->start, space->item_words);
}

enum status best_first_step(struct best_first *search, int bucket) {
  const struct space *space = search->space;
  int estimate = queue_h(bucket), depth = queue_f(bucket) - search->weighted[estimate];
  search->child_count = 0;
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
  search->child_count =
      space->expand(space->context, search->parents, count, estimate, &search->batch.children);
  counts_add(&search->counts, (struct counts){count, search->child_count});
  return STATUS_OK;
}

// Some open state lies on an optimal path with its best g, and its priority is at most weight * optimum.
int best_first_lower_bound(const struct best_first *search, int f) {
  return MAX(search->space->start_estimate, (int)ceil(f / search->weight - 1e-9));
}
