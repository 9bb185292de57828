// Any text gives boards that are permutations, or errors. The same text is tried as a goal and as moves.
#include "tiles/formats/boards.h"
#include "tiles/formats/moves.h"

#include <stdlib.h>

static void check_board(struct shape shape, const struct board *board) {
  struct error error;
  if (shape_check(shape.width, shape.height, &error)) abort();
  uint32_t seen = 0;
  for (int cell = 0; cell < shape.width * shape.height; cell++) seen |= 1U << board->tiles[cell];
  if (seen != (1U << shape.width * shape.height) - 1 || board->tiles[board->blank]) abort();
}

static void try_as_moves(const char *text) {
  static struct solution played;
  struct puzzle puzzle;
  struct board goal;
  struct error error;
  goal_named("last", (struct shape){4, 3}, &goal);
  puzzle_create(&puzzle, (struct shape){4, 3}, &goal);
  struct board board = goal, replayed = goal;
  moves_play(&puzzle, &board, text, notation_of(text), &played, &error);
  if (puzzle_replay(&puzzle, &replayed, played.moves) != played.length || !board_equal(&board, &replayed))
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const struct board_hints HINTS[] = {{{0}}, {{3, 2}, EXTRA_INDEX}, {{2, 2}}, {{5, 5}, EXTRA_OPTIMUM}};
  for (size_t i = 0; i < COUNT_OF(HINTS); i++) {
    struct text text;
    struct error error;
    struct board goal;
    struct board_list list = {0};
    if (text_copy(&text, "input", data, size, &error)) return 0;
    if (i == 0) try_as_moves(text.bytes);
    if (i == 1 && !parse_goal(text.bytes, HINTS[i].size, &goal, &error)) check_board(HINTS[i].size, &goal);
    if (!boards_read(&list, &text, HINTS[i]) || !list.count) abort();
    for (const struct board_entry *entry = list.entries; entry < list.entries + list.count; entry++)
      if (!entry->error) check_board(entry->shape, &entry->board);
    board_list_free(&list);
    text_free(&text);
  }
  return 0;
}
