// What the puzzle commands share: their options, reading boards, and showing them.
#pragma once

#include "cli/command.h"
#include "cli/record.h"
#include "tiles/formats/boards.h"

extern struct puzzle_options {
  const char *size, *goal, *board;
  int extra;
} puzzle_options;

#define SIZE_OPTION                                                                                          \
  { "size", "WxH", OPTION_TEXT, &puzzle_options.size, "the board's width and height" }
#define GOAL_OPTION                                                                                          \
  { "goal", "G", OPTION_TEXT, &puzzle_options.goal, "last (the default), first, spiral, or a board" }
#define BOARD_OPTIONS                                                                                        \
  SIZE_OPTION, GOAL_OPTION,                                                                                  \
      {"board", "TEXT", OPTION_TEXT, &puzzle_options.board,                                                  \
       "a board in place of a file, such as '1 2 3/4 5 6/7 x 8'"},                                           \
  {                                                                                                          \
    "extra", "auto|index|optimum", OPTION_CHOICE, &puzzle_options.extra,                                     \
        "what a line's one number too many is: the first or the last"                                        \
  }

// The puzzle that --size and --goal describe.
enum status puzzle_from_options(struct puzzle *puzzle, struct error *error);

struct board_input {
  struct board_list list;
  struct text *texts;
  int text_count;
};

// Reads --board and the files. What cannot be read becomes an entry with an error. Free it whatever this
// returns.
enum status board_input_read(struct board_input *input, int count, char **files, struct error *error);
void board_input_free(struct board_input *input);

// The entry's puzzle, with the goal that the flag or else the file states. Fails for an entry with an error.
enum status puzzle_of_entry(const struct board_entry *entry, struct puzzle *puzzle, struct error *error);

// "last", "first", "spiral" or "custom".
const char *goal_name(const struct puzzle *puzzle);

// Adds `width`, `height`, `goal` and, unless it is NULL, `board`.
void record_puzzle(json_t *record, const struct puzzle *puzzle, const struct board *board);

void print_board(const struct puzzle *puzzle, const struct board *board);

// On one line, with 0 for the blank, and without a line end.
void print_board_line(const struct puzzle *puzzle, const struct board *board);

// Explains a failure: with the error if it has a message, else with the status.
int puzzle_failure(enum status status, struct error *error);
