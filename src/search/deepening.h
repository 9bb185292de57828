// Parallel iterative deepening (Korf 1985) by root splitting. With an estimate of zero it is IDDFS.
//
// Each iteration splits the tree afresh, by a rule that depends only on the size of the one before, and runs
// the tasks on all threads. A task's search may visit nodes in any order and keeps no path. The first task
// that holds a goal is split and searched again, and so on down, until the task is the goal. So the answer is
// the least optimal path, whatever the threads did.
#pragma once

#include "search/split.h"

enum { MAX_ITERATIONS = 256 };

struct deepening_domain {
  struct split_tree tree; // its `expand` prunes by the bound, and calls a goal a leaf
  void *context;
  int bound_step; // 2 where all solutions have one parity
  bool unsplit;   // for a domain whose `search` records the path itself
  // Gets ready for an iteration and writes its root task. May raise `*bound` to a proven lower bound.
  enum status (*begin)(void *context, int *bound, uint64_t previous_generated, void *root);
  // TASK_HIT if the subtree holds a goal within the bound.
  enum task_result (*search)(void *context, const void *task, const struct task_ticket *ticket,
                             struct counts *counts);
  bool (*is_goal)(const void *context, const void *task);
};

struct iteration {
  int bound;
  struct counts counts;
  bool complete;
};

struct deepening_report {
  int lower_bound;
  int upper_bound; // the length of a solution found another way, or 0; `begin` may lower it
  int iteration_count;
  struct iteration iterations[MAX_ITERATIONS];
};

static inline bool deepening_bounds_meet(const struct deepening_report *report) {
  return report->upper_bound && report->lower_bound >= report->upper_bound;
}

// Runs the iterations from report->lower_bound to `max_bound`. On success, either the bounds meet or `task`
// is the goal (the root, if the domain is `unsplit`).
enum status deepen(const struct deepening_domain *domain, int max_bound, void *task,
                   struct deepening_report *report);

// For a long `search` to call now and then: moves its counts into the totals, and shows progress.
void deepening_heartbeat(const struct task_ticket *ticket, struct counts *counts);
