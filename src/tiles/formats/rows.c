#include "tiles/formats/rows.h"

#include "base/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#define DIGITS "0123456789"

static const char SEPARATORS[] = " \t,;/[](){}\"'|";

struct line_reader {
  struct rows *rows;
  struct row row;
  int empties;       // since the last cell
  int gaps;          // empty cells that had a cell after them
  bool field_filled; // since the last comma
  size_t words, bad_words;
  bool starts_with_word;
};

static bool end_row(struct line_reader *reader) {
  struct row *row = &reader->row;
  if (reader->gaps != 1)
    row->gap = !reader->gaps && (reader->empties || !reader->field_filled) ? row->count : NO_GAP;
  if (row->count || row->kind) {
    struct rows *rows = reader->rows;
    if (!memory_ensure(&rows->each, &rows->capacity, rows->count + 1, sizeof *row)) return false;
    rows->each[rows->count++] = *row;
    *row = (struct row){.line = row->line};
  }
  reader->empties = reader->gaps = 0;
  reader->field_filled = false;
  return true;
}

static void add_cell(struct line_reader *reader, long value) {
  if (reader->empties) reader->row.gap = reader->row.count;
  reader->gaps += reader->empties;
  reader->empties = 0;
  reader->field_filled = true;
  if (reader->row.count < ROW_CELLS) reader->row.cells[reader->row.count++] = (int16_t)value;
}

// A whole board in one word: 16 hex digits, or 9 digits.
static bool add_digit_string(struct line_reader *reader, const char *word) {
  if (strncasecmp(word, "0x", 2) == 0) word += 2;
  size_t length = strlen(word);
  if ((length != 16 || strspn(word, DIGITS "abcdefABCDEF") != 16) &&
      (length != 9 || strspn(word, DIGITS "xX_.*") != 9))
    return false;
  for (; *word; word++)
    add_cell(reader, isxdigit((unsigned char)*word) ? strtol((char[]){*word, '\0'}, NULL, 16) : BLANK_MARK);
  return true;
}

static bool add_word(struct line_reader *reader, const char *word) {
  if (reader->row.count < 2 && add_digit_string(reader, word)) return true;
  if (strcmp(word, "-1") == 0 || (!word[1] && strchr("xX_.*", word[0])))
    return add_cell(reader, BLANK_MARK), true;
  if (!isdigit((unsigned char)*word) || strpbrk(word, "xX")) return false;
  char *rest;
  double value = strtod(word, &rest);             // a spreadsheet may write 7 as 7.0 or 7E+00
  if (*rest == ':' && !reader->row.count) rest++; // after an index
  if (*rest || value != floor(value)) return false;
  return add_cell(reader, (long)fmin(value, HUGE_NUMBER)), true;
}

static bool read_size(const char *line, struct row *row) {
  char *rest;
  line += strspn(line, SEPARATORS);
  long width = strtol(line, &rest, 10);
  if (!isdigit((unsigned char)*line) || tolower((unsigned char)*rest) != 'x' ||
      !isdigit((unsigned char)rest[1]))
    return false;
  long height = strtol(rest + 1, &rest, 10);
  if (rest[strspn(rest, SEPARATORS)]) return false;
  row->kind = ROW_SIZE;
  row->count = 2;
  row->cells[0] = (int16_t)MIN(width, HUGE_NUMBER);
  row->cells[1] = (int16_t)MIN(height, HUGE_NUMBER);
  return true;
}

static bool read_cells(struct line_reader *reader, char *line) {
  for (char *word = line;; word++) {
    size_t length = strcspn(word, SEPARATORS);
    char separator = word[length];
    word[length] = '\0';
    if (length && !add_word(reader, word)) {
      if (!reader->words) reader->starts_with_word = length > 1 && !isdigit((unsigned char)*word);
      if (!reader->row.word) reader->row.word = word;
      reader->row.kind = ROW_BAD;
      reader->bad_words++;
      add_cell(reader, 0);
    }
    reader->words += length > 0;
    word += length;
    if (!separator) return end_row(reader);
    if (strchr(",;\t", separator)) {
      reader->empties += !reader->field_filled;
      reader->field_filled = false;
    }
    if (strchr("[({", separator) && !reader->row.count) reader->empties = 0;
    if (strchr("/])}", separator) && !end_row(reader)) return false;
  }
}

// The rest of a comment that states the goal, or NULL.
static char *stated_goal(char *comment) {
  comment += strspn(comment, "# \t");
  if (strncasecmp(comment, "goal", 4) != 0) return NULL;
  comment += 4 + strspn(comment + 4, " \t");
  if (*comment != ':' && *comment != '=') return NULL;
  comment += 1 + strspn(comment + 1, " \t\"");
  comment[strcspn(comment, "#")] = '\0';
  for (size_t length = strlen(comment); length && strchr(" \t,;\"", comment[length - 1]);)
    comment[--length] = '\0';
  return comment;
}

// Mostly words, or half words from the start ("Puzzle 7"). A row with a slip in it is neither.
static bool is_title(const struct line_reader *reader) {
  return 2 * reader->bad_words + reader->starts_with_word > reader->words;
}

bool rows_read(struct rows *rows, struct text *text) {
  bool after_break = true;
  for (char *line; (line = text_line(text));) {
    char *comment = strchr(line, '#');
    struct line_reader reader = {rows, {.line = text->line, .after_break = after_break}};
    if (comment) *comment = '\0';
    const size_t first = rows->count;
    if (!(read_size(line, &reader.row) ? end_row(&reader) : read_cells(&reader, line))) return false;
    if (is_title(&reader)) rows->count = first;
    after_break = rows->count == first;
    reader.row = (struct row){comment ? stated_goal(comment + 1) : NULL, text->line, ROW_GOAL};
    if (reader.row.word && !end_row(&reader)) return false;
  }
  return true;
}
