#include "cli/puzzle_io.h"

#include "base/memory.h"

struct puzzle_options puzzle_options;

static enum status make_puzzle(struct shape shape, const char *goal_text, struct puzzle *puzzle,
                               struct error *error) {
  struct board goal;
  enum status status = parse_goal(goal_text ? goal_text : "last", shape, &goal, error);
  if (!status) puzzle_create(puzzle, shape, &goal);
  return status;
}

enum status puzzle_from_options(struct puzzle *puzzle, struct error *error) {
  struct shape shape;
  if (!puzzle_options.size) return fail(error, STATUS_INVALID, "give the board's size, such as --size 4x4");
  if (parse_size(puzzle_options.size, &shape, error)) return STATUS_INVALID;
  return make_puzzle(shape, puzzle_options.goal, puzzle, error);
}

enum status board_input_read(struct board_input *input, int count, char **files, struct error *error) {
  const char *typed = puzzle_options.board;
  struct board_hints hints = {.extra = puzzle_options.extra};
  *input = (struct board_input){0};
  if (!count && !typed)
    return fail(error, STATUS_INVALID, "give a FILE, - for standard input, or --board TEXT");
  if (puzzle_options.size && parse_size(puzzle_options.size, &hints.size, error)) return STATUS_INVALID;
  input->texts = memory_array(count + 1, sizeof *input->texts);
  bool fits = input->texts;
  for (int i = typed ? -1 : 0; fits && i < count; i++) {
    struct text *text = &input->texts[input->text_count++];
    enum status status =
        i < 0 ? text_copy(text, "--board", typed, strlen(typed), error) : text_read(text, files[i], error);
    if (status == STATUS_MEMORY_LIMIT) return status;
    fits = status ? boards_add_error(&input->list, error) : boards_read(&input->list, text, hints);
  }
  return fits ? STATUS_OK
              : fail(error, STATUS_MEMORY_LIMIT, "the boards do not fit in memory; raise --memory");
}

void board_input_free(struct board_input *input) {
  board_list_free(&input->list);
  for (int i = 0; i < input->text_count; i++) text_free(&input->texts[i]);
  memory_free(input->texts);
}

enum status puzzle_of_entry(const struct board_entry *entry, struct puzzle *puzzle, struct error *error) {
  if (entry->error) return fail(error, STATUS_INVALID, "%s", entry->error);
  const bool from_file = !puzzle_options.goal && entry->goal;
  struct error cause;
  enum status status =
      make_puzzle(entry->shape, from_file ? entry->goal : puzzle_options.goal, puzzle, &cause);
  if (!status) return STATUS_OK;
  return fail(error, status, "%s:%ld: %s", entry->source, from_file ? entry->goal_line : entry->line,
              cause.message);
}

const char *goal_name(const struct puzzle *puzzle) {
  for (size_t i = 0; i < COUNT_OF(GOAL_NAMES); i++) {
    struct board goal;
    goal_named(GOAL_NAMES[i], (struct shape){puzzle->width, puzzle->height}, &goal);
    if (board_equal(&goal, &puzzle->goal)) return GOAL_NAMES[i];
  }
  return "custom";
}

static json_t *board_array(const struct puzzle *puzzle, const struct board *board) {
  json_t *array = json_array();
  for (int cell = 0; cell < puzzle->cells; cell++)
    json_array_append_new(array, json_integer(board->tiles[cell]));
  return array;
}

void record_puzzle(json_t *record, const struct puzzle *puzzle, const struct board *board) {
  record_integer(record, "width", puzzle->width);
  record_integer(record, "height", puzzle->height);
  if (board) json_object_set_new(record, "board", board_array(puzzle, board));
  json_object_set_new(record, "goal", board_array(puzzle, &puzzle->goal));
}

void print_board(const struct puzzle *puzzle, const struct board *board) {
  for (int cell = 0; cell < puzzle->cells; cell++) {
    if (board->tiles[cell]) printf("%3d", board->tiles[cell]);
    if (!board->tiles[cell]) fputs("  x", stdout);
    if (puzzle->column[cell] == puzzle->width - 1) putchar('\n');
  }
}

void print_board_line(const struct puzzle *puzzle, const struct board *board) {
  for (int cell = 0; cell < puzzle->cells; cell++) printf(cell ? " %d" : "%d", board->tiles[cell]);
}

int puzzle_failure(enum status status, struct error *error) {
  if (!error->message[0] && status == STATUS_MEMORY_LIMIT)
    fail(error, status, "out of memory at the cap of %s; raise --memory",
         size_text((double)memory_limit()).text);
  if (!error->message[0]) fail(error, status, "stopped: %s", status_name(status));
  return record_failure(status, error);
}
