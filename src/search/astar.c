#include "search/best_first.h"

#include "base/progress.h"
#include "base/stop.h"

ALWAYS_INLINE bool push_children(struct best_first *search, int words) {
  const uint64_t *items = search->batch.children.items;
  for (size_t child = 0, count = search->child_count; child < count; child++)
    if (!queue_push(&search->queue, best_first_child_bucket(search, child), items + child * words, words))
      return false;
  return true;
}

static enum status run(struct best_first *search, int *highest_f) {
  const int words = search->space->item_words;
  while (!search->found) {
    int bucket = queue_first(&search->queue);
    if (bucket == QUEUE_EMPTY) return STATUS_NO_SOLUTION;
    *highest_f = MAX(*highest_f, queue_f(bucket));
    enum status status = stop_requested() ? stop_status() : best_first_step(search, bucket);
    if (status) return status;
    if (!(words == 1 ? push_children(search, 1) : push_children(search, words))) return STATUS_MEMORY_LIMIT;
    if (progress_due())
      progress_show(PROGRESS_NO_BAR, "bound %d, %.1f M expanded", best_first_lower_bound(search, *highest_f),
                    (double)search->counts.expanded / 1e6);
  }
  return STATUS_OK;
}

enum status astar(const struct space *space, double weight, struct search_report *report) {
  struct best_first search;
  int highest_f = 0;
  bool ready = best_first_create(&search, space, weight) && best_first_push_start(&search);
  enum status status = ready ? run(&search, &highest_f) : STATUS_MEMORY_LIMIT;
  if (!status) space->trace(space->context, &(struct visited){&search.table, 1});
  *report = (struct search_report){best_first_lower_bound(&search, highest_f), search.counts};
  best_first_destroy(&search);
  return status;
}
