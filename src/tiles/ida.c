// The puzzle as a domain for iterative deepening: its root tasks, and the choice of search for each.
#include "tiles/solver.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/stop.h"
#include "tiles/depth_first.h"
#include "tiles/kernels/kernel.h"
#include "tiles/packed.h"

struct task {
  struct board board;
  uint8_t depth, estimate;
  uint32_t edge;
  uint8_t path[CEIL_DIV(MAX_BOUND, 4)]; // two bits a move
  uint32_t memo[MAX_MEMO_WORDS];
};

struct ida {
  struct solver *solver;
  const struct solve_request *request;
  struct solve_result *result;
  kernel_search *kernel;
  const uint32_t *after;
  int bound;
};

// A deeper automaton prunes more and takes longer to make, so the last iteration's size decides.
static const struct {
  uint64_t from_nodes;
  int depth;
} TIERS[AUTOMATON_TIERS] = {{0, PARENT_ONLY}, {1000, 8}, {200000, 10}, {5000000, 12}, {500000000, 14}};

static enum status choose_automaton(struct ida *ida, uint64_t previous) {
  struct solver *solver = ida->solver;
  int tier = solver->options.textbook ? 0 : AUTOMATON_TIERS - 1;
  while (previous < TIERS[tier].from_nodes) tier--;
  if (tier == AUTOMATON_TIERS - 1 && solver->puzzle.cells > 20) tier--; // its edges would not fit a node
  const double started = clock_seconds();
  enum status status = STATUS_MEMORY_LIMIT;
  for (; tier >= 0 && status == STATUS_MEMORY_LIMIT; tier--) {
    struct automaton *automaton = &solver->automata[tier];
    status = automaton->after ? STATUS_OK : automaton_create(automaton, &solver->puzzle, TIERS[tier].depth);
    ida->after = automaton->after;
  }
  ida->result->setup_seconds += clock_seconds() - started;
  return status;
}

static enum status begin(void *context, int *bound, uint64_t previous, void *root) {

  struct ida *ida = context;
  struct solver *solver = ida->solver;
  enum status status = solver_prepare_iteration(solver, ida->request, previous, ida->result);
  if (status) return status;
  struct task *task = root;
  *task = (struct task){.board = ida->request->board, .edge = ida->request->board.blank};
  int estimate = estimate_board(&solver->heuristic, &task->board, task->memo);
  task->estimate = estimate;
  ida->bound = *bound = puzzle_round_up(&solver->puzzle, &task->board, MAX(*bound, estimate));
  for (int thread = 0; solver->has_kernel && !solver->options.textbook && thread < solver->threads;
       thread++) {
    struct kernel_memory **memory = &solver->kernel_memories[thread];
    if (!*memory && !(*memory = pages_alloc(sizeof **memory))) return STATUS_MEMORY_LIMIT;
  }
  return choose_automaton(ida, previous);
}

static bool is_goal(const void *context, const void *task) {
  return board_equal(&((const struct task *)task)->board,
                     &((const struct ida *)context)->solver->puzzle.goal);
}

static int expand(const void *context, const void *parent_task, void *children, struct counts *counts) {
  const struct ida *ida = context;
  const struct task *parent = parent_task;
  if (is_goal(ida, parent)) return SPLIT_LEAF;
  if (parent->depth == ida->bound) return 0;
  const uint32_t after = ida->after[parent->edge];
  struct task *child = children;
  counts->expanded++;
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    if (!automaton_allows(after, direction)) continue;
    counts->generated++;
    *child = *parent;
    struct tile_move move =
        board_slide(&child->board, ida->solver->puzzle.neighbour[parent->board.blank][direction]);
    int estimate =
        estimate_child(&ida->solver->heuristic, &child->board, move, parent->estimate, child->memo);
    if (++child->depth + estimate > ida->bound) continue;
    child->estimate = estimate;
    child->edge = automaton_edge(after, direction);
    child->path[parent->depth / 4] |= direction << parent->depth % 4 * 2;
    child++;
  }
  return (int)(child - (struct task *)children);
}

static void write_key(const void *context, const void *task, uint64_t *key) {
  const struct board *board = &((const struct task *)task)->board;
  if (!packs_wide(&((const struct ida *)context)->solver->puzzle)) {
    key[0] = (uint64_t)pack_board(board, false);
    key[1] = 0;
    return;
  }
  memcpy(key, board->tiles, 3 * sizeof *key);
  key[3] = 0;
}

static bool search_plainly(const struct ida *ida, const struct task *task, const struct task_ticket *ticket,
                           struct counts *counts) {
  const struct heuristic *heuristic = &ida->solver->heuristic;
  struct depth_first search = {heuristic, ida->after, ticket, ida->bound, .board = task->board};
  heuristic->kind->descend(&search, task->depth, task->estimate, task->edge, task->memo);
  counts_add(counts, search.counts);
  for (int depth = 0; search.found && ida->solver->options.textbook && depth < ida->bound; depth++)
    ida->result->solution.moves[depth] = DIRECTION_LETTERS[search.directions[depth]];
  return search.found;
}

static enum task_result search(void *context, const void *any_task, const struct task_ticket *ticket,
                               struct counts *counts) {
  const struct ida *ida = context;
  const struct solver *solver = ida->solver;
  const struct task *task = any_task;
  if (task->depth == ida->bound) return TASK_DONE;
  struct kernel_memory *memory = solver->kernel_memories[ticket->thread];
  bool batched = solver->has_kernel && !solver->options.textbook &&
                 kernel_push_root(solver->plan, &solver->heuristic, &task->board, ida->bound - task->depth,
                                  task->estimate, task->edge, task->memo, memory);
  bool found = batched ? ida->kernel(solver->plan, ida->after, memory, ticket, counts)
                       : search_plainly(ida, task, ticket, counts);
  return found ? TASK_HIT : TASK_DONE;
}

enum status solve_by_deepening(struct solver *solver, const struct solve_request *request,
                               struct solve_result *result) {
  struct ida ida = {solver, request, result, kernel_chosen()};
  const struct deepening_domain domain = {.tree = {.context = &ida,
                                                   .task_bytes = sizeof(struct task),
                                                   .max_children = DIRECTIONS,
                                                   .max_levels = MAX_BOUND,
                                                   .expand = expand,
                                                   .key = write_key,
                                                   .key_words = packs_wide(&solver->puzzle) ? 4 : 2},
                                          .context = &ida,
                                          .bound_step = 2,
                                          .unsplit = solver->options.textbook,
                                          .begin = begin,
                                          .search = search,
                                          .is_goal = is_goal};
  struct task goal;
  struct deepening_report *report = &result->deepening;
  if (!report->upper_bound) memset(result->solution.moves, 0, MAX_BOUND + 1);
  report->lower_bound = report->iteration_count = 0;
  enum status status = deepen(&domain, MIN(request->max_bound, MAX_BOUND), &goal, report);
  result->lower_bound = report->lower_bound;
  for (int i = 0; i < report->iteration_count; i++) counts_add(&result->counts, report->iterations[i].counts);
  if (status || deepening_bounds_meet(report)) return status;
  solver->ladder.spent +=
      ladder_seconds(&solver->ladder, report->iterations[report->iteration_count - 1].counts.generated);
  for (int depth = 0; depth < goal.depth; depth++)
    result->solution.moves[depth] = DIRECTION_LETTERS[goal.path[depth / 4] >> depth % 4 * 2 & 3];
  if (!solver->options.textbook) result->solution.moves[goal.depth] = '\0';
  result->solution.length = (int)strlen(result->solution.moves);
  return STATUS_OK;
}
