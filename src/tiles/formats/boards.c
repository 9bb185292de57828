#include "tiles/formats/boards.h"

#include "base/memory.h"
#include "tiles/formats/reading.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static struct board_entry *add_entry(struct board_list *list) {
  if (!memory_ensure(&list->entries, &list->capacity, list->count + 1, sizeof *list->entries)) return NULL;
  list->entries[list->count] = (struct board_entry){0};
  return &list->entries[list->count++];
}

bool boards_add_error(struct board_list *list, const struct error *error) {
  char *message = memory_alloc(strlen(error->message) + 1);
  struct board_entry *entry = message ? add_entry(list) : NULL;
  if (entry) entry->error = memcpy(message, error->message, strlen(error->message) + 1);
  if (!entry) memory_free(message);
  return entry;
}

// A stated goal holds for the boards below it, and a file's only one for those above it too.
static const struct row *only_goal(const struct rows *rows) {
  const struct row *goal = NULL;
  for (const struct row *row = rows->each; row < rows->each + rows->count; row++) {
    if (row->kind == ROW_GOAL && goal) return NULL;
    if (row->kind == ROW_GOAL) goal = row;
  }
  return goal;
}

static bool add_reading(struct board_list *list, const struct text *text, const struct row *row,
                        struct reading reading, const struct row *goal) {
  struct error error;
  if (reading.ambiguous)
    reading.valid = at_fault(
        &reading.fault, row->line,
        "the first number may be an index, or the last an optimum; give --extra index or --extra optimum");
  if (!reading.valid) {
    text_fail(&error, text, reading.fault.line, "%s", reading.fault.cause);
    return boards_add_error(list, &error);
  }
  struct board_entry *entry = add_entry(list);
  if (entry)
    *entry = (struct board_entry){
        text->name,    row->line,    NULL, goal ? goal->word : NULL, goal ? goal->line : 0,
        reading.shape, reading.board};
  return entry;
}

// Without a list, only notes what the lines that are clear say about their extra numbers.
static bool group_rows(struct reader *reader, const struct rows *rows, const struct text *text,
                       struct board_list *list) {
  const struct row *goal = only_goal(rows);
  reader->last_size = (struct shape){0};
  for (const struct row *row = rows->each, *next; row < reader->end; row = next) {
    struct reading reading = row->kind == ROW_GOAL ? (struct reading){1} : best_reading(reader, row);
    next = row + reading.rows;
    for (const struct row *part = row; part < next; part++)
      if (part->kind == ROW_GOAL) goal = part;
    if (reading.valid && !reading.ambiguous) reader->extras_seen |= 1U << reading.extra;
    if (list && row->kind != ROW_GOAL && !add_reading(list, text, row, reading, goal)) return false;
  }
  return true;
}

bool boards_read(struct board_list *list, struct text *text, struct board_hints hints) {
  struct rows rows = {0};
  const size_t before = list->count;
  bool fits = rows_read(&rows, text);
  if (fits && rows.count) {
    struct reader reader = {rows.each + rows.count, hints};
    group_rows(&reader, &rows, text, NULL);
    unsigned seen = reader.extras_seen >> 1;
    if (!hints.extra && (seen == EXTRA_INDEX || seen == EXTRA_OPTIMUM)) reader.hints.extra = seen;
    fits = group_rows(&reader, &rows, text, list);
  }
  memory_free(rows.each);
  if (!fits || list->count > before) return fits;
  struct error error;
  text_fail(&error, text, MAX(text->line, 1), "there is no board here");
  return boards_add_error(list, &error);
}

void board_list_free(struct board_list *list) {
  for (size_t i = 0; i < list->count; i++) memory_free(list->entries[i].error);
  memory_free(list->entries);
  *list = (struct board_list){0};
}

enum status parse_size(const char *text, struct shape *shape, struct error *error) {
  char *rest;
  long width = strtol(text, &rest, 10), height = width;
  if (tolower((unsigned char)*rest) == 'x' && isdigit((unsigned char)rest[1]))
    height = strtol(rest + 1, &rest, 10);
  if (*rest || !*text)
    return fail(error, STATUS_INVALID, "--size %s: expected width and height, such as 4x3", text);
  *shape = (struct shape){(int)width, (int)height};
  return shape_check(width, height, error);
}

enum status parse_goal(const char *text, struct shape shape, struct board *goal, struct error *error) {
  for (size_t i = 0; i < COUNT_OF(GOAL_NAMES); i++)
    if (strcasecmp(text, GOAL_NAMES[i]) == 0) return goal_named(GOAL_NAMES[i], shape, goal), STATUS_OK;
  struct text copy;
  struct board_list list = {0};
  enum status status = text_copy(&copy, "", text, strlen(text), error);
  if (!status && !boards_read(&list, &copy, (struct board_hints){shape}))
    status = fail(error, STATUS_MEMORY_LIMIT, "out of memory");
  if (!status && list.count == 1 && !list.entries[0].error) {
    *goal = list.entries[0].board;
  } else if (!status && list.count) {
    const char *cause =
        list.entries[0].error && strpbrk(text, "0123456789") ? strchr(list.entries[0].error + 1, ':') : "";
    status = fail(error, STATUS_INVALID, "the goal \"%.200s\" is not last, first, spiral or a %dx%d board%s",
                  text, shape.width, shape.height, cause);
  }
  board_list_free(&list);
  text_free(&copy);
  return status;
}
