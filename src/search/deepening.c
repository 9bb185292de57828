#include "search/deepening.h"

#include "base/clock.h"
#include "base/progress.h"
#include "base/stop.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NODES_FOR_A_TASK = 512, MOST_TASKS = 1 << 16, FEWEST_WHEN_LOCATING = 12 };

struct running {
  const struct deepening_domain *domain;
  int bound, upper_bound;
  double started;
  size_t task_count;
  _Alignas(CACHE_LINE) _Atomic uint64_t expanded;
  _Atomic uint64_t generated, lookups;
};

// Subtrees differ in size by orders of magnitude, so a big iteration needs many; but a node costs far more to
// split than to search, so their number grows only with the square root.
static size_t tasks_for(uint64_t nodes) {
  return (size_t)fmin(fmin((double)nodes / NODES_FOR_A_TASK, sqrt((double)nodes) / 2), MOST_TASKS);
}

static void show_progress(const struct running *run, double fraction) {
  const double seconds = clock_seconds() - run->started, millions = (double)run->generated / 1e6;
  char best[32] = "", left[48] = "";
  if (run->upper_bound) snprintf(best, sizeof best, ", best %d", run->upper_bound);
  if (fraction > 0.01)
    snprintf(left, sizeof left, ", about %.0f s left", seconds * (1 - fraction) / fraction);
  progress_show(fraction, "bound %d%s, %.0f M nodes, %.0f M/s%s", run->bound, best, millions,
                millions / seconds, left);
}

void deepening_heartbeat(const struct task_ticket *ticket, struct counts *counts) {
  struct running *run = ticket->run;
  run->expanded += counts->expanded;
  run->generated += counts->generated;
  run->lookups += counts->lookups;
  *counts = (struct counts){0};
  if (progress_due()) show_progress(run, (double)ticket->number / (double)run->task_count);
}

static enum task_result run_task(void *context, const void *task, const struct task_ticket *ticket) {
  const struct deepening_domain *domain = ((struct running *)context)->domain;
  if (domain->is_goal(domain->context, task)) return TASK_HIT;
  struct counts counts = {0};
  enum task_result result = domain->search(domain->context, task, ticket, &counts);
  deepening_heartbeat(ticket, &counts);
  return result;
}

// Splits `task` and searches its parts. If one holds a goal, `task` becomes the first that does.
static enum status narrow(struct running *run, void *task, size_t wanted, struct counts *counts) {
  struct task_list list;
  enum status status = split_root(&run->domain->tree, task, wanted, &list, counts);
  if (status) return status;
  run->task_count = list.count;
  size_t hit = run_tasks(&list, run_task, run);
  if (hit != NO_TASK) memcpy(task, task_at(&list, hit), list.task_bytes);
  task_list_free(&list);
  if (stop_requested()) return stop_status();
  return hit == NO_TASK ? STATUS_NO_SOLUTION : STATUS_OK;
}

static enum status iterate(const struct deepening_domain *domain, void *task, uint64_t previous,
                           int upper_bound, struct iteration *iteration) {
  struct running run = {
      .domain = domain, .bound = iteration->bound, .upper_bound = upper_bound, .started = clock_seconds()};
  size_t wanted = domain->unsplit ? 1 : tasks_for(previous);
  enum status status = narrow(&run, task, wanted, &iteration->counts);
  while (!status && !domain->unsplit && !domain->is_goal(domain->context, task)) {
    wanted = MAX(wanted / 16, FEWEST_WHEN_LOCATING);
    status = narrow(&run, task, wanted, &iteration->counts);
    if (status == STATUS_NO_SOLUTION) status = STATUS_FAILED; // the goal that was seen has gone
  }
  counts_add(&iteration->counts, (struct counts){run.expanded, run.generated, run.lookups});
  iteration->complete = status == STATUS_NO_SOLUTION;
  return status;
}

enum status deepen(const struct deepening_domain *domain, int max_bound, void *task,
                   struct deepening_report *report) {
  for (uint64_t previous = 0; report->lower_bound <= max_bound; report->lower_bound += domain->bound_step) {
    enum status status = domain->begin(domain->context, &report->lower_bound, previous, task);
    if (status) return status;
    if (report->lower_bound > max_bound || report->iteration_count == MAX_ITERATIONS) break;
    if (deepening_bounds_meet(report)) return STATUS_OK;
    struct iteration *iteration = &report->iterations[report->iteration_count++];
    *iteration = (struct iteration){.bound = report->lower_bound};
    status = iterate(domain, task, previous, report->upper_bound, iteration);
    if (!iteration->complete) return status;
    previous = iteration->counts.generated;
  }
  return STATUS_BOUND_LIMIT;
}
