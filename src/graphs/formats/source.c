#include "graphs/formats/source.h"

#include "base/memory.h"
#include "base/stop.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// A spreadsheet's error values start with # too, and must not hide the rest of their row.
static bool opens_comment(const char *at) {
  return *at == '#' && !field_among((struct field){at, (int)strcspn(at, " \t,;")},
                                    "#N/A|#DIV/0!|#REF!|#VALUE!|#NAME?|#NUM!|#NULL!");
}

static bool is_comment(const char *line) {
  line += strspn(line, " \t");
  return opens_comment(line) || line[0] == '%' || strncmp(line, "//", 2) == 0;
}

// Between digits, a no-break space may set off thousands. There it stays, and is refused.
static void plain_spaces(char *line) {
  char *to = strchr(line, '\xC2');
  if (!to) return;
  for (const char *at = to; *at; at++) {
    bool space = at[0] == '\xC2' && at[1] == '\xA0' &&
                 !(to > line && isdigit((unsigned char)to[-1]) && isdigit((unsigned char)at[2]));
    *to++ = space ? ' ' : *at;
    at += space;
  }
  *to = '\0';
}

enum status source_cut_lines(struct source *source) {
  size_t capacity = 0;
  for (char *line; !stop_requested() && (line = text_line(source->text));) {
    if (!memory_ensure(&source->lines, &capacity, source->last_line + 2, sizeof line))
      return source_no_memory(source);
    plain_spaces(line);
    source->lines[++source->last_line] = is_comment(line) ? NULL : line;
  }
  return source_poll(source);
}

enum status source_no_memory(struct source *source) {
  TRY(source_poll(source)); // graph_build also fails after a stop
  return fail(source->error, STATUS_MEMORY_LIMIT, "%s: the graph does not fit in %s; raise --memory",
              source->text->name, size_text((double)memory_limit()).text);
}

enum status source_poll(struct source *source) {
  if (!stop_requested()) return STATUS_OK;
  return fail(source->error, stop_status(), "%s: stopped while reading", source->text->name);
}

// The quote that closes the one at `open`, or NULL.
static const char *closing_quote(const char *open) {
  const char *at = strchr(open + 1, '"');
  while (at && at[1] == '"') at = strchr(at + 2, '"');
  return at;
}

// Every separator is below 64 in ASCII. Fields are so short that this beats strcspn's set-up.
static bool is_among(char letter, uint64_t set) { return (unsigned char)letter < 64 && set >> letter & 1; }

static inline void trim(struct field *field) {
  const uint64_t blanks = UINT64_C(1) << ' ' | UINT64_C(1) << '\t';
  while (field->length && is_among(field->at[0], blanks)) field->at++, field->length--;
  while (field->length && is_among(field->at[field->length - 1], blanks)) field->length--;
}

enum status source_check_quotes(struct source *source) {
  for (int line = 1; line <= source->last_line && !stop_requested(); line++) {
    const char *text = source->lines[line];
    for (const char *at = text; at && (at = strpbrk(at, "\"#")) && !opens_comment(at); at++)
      if (*at == '"' && (at == text || strchr(",;\t", at[-1])) && !(at = closing_quote(at)))
        return source_fail(source, line, "a quoted cell does not end on its line; remove the line break");
  }
  return source_poll(source);
}

struct cursor cursor_at(const struct source *source, const char *at, int line) {
  struct cursor cursor = {source, at, line};
  for (const char *each = source->separators; *each; each++) cursor.separators |= UINT64_C(1) << *each;
  return cursor;
}

bool next_field(struct cursor *cursor, struct field *field) {
  const char *at = cursor->at;
  if (!at) return false;
  bool cells = cursor->source->keeps_empty_cells;
  while (cells ? *at == ' ' : is_among(*at, cursor->separators)) at++;
  if (!cells && (!*at || opens_comment(at))) return false;
  const char *close = *at == '"' ? closing_quote(at) : NULL;
  const char *end = close ? close + 1 : at;
  while (!is_among(*end, cursor->separators | 1)) end++;
  cursor->at = *end ? end + 1 : NULL;
  *field = (struct field){at, (int)(end - at), cursor->line};
  trim(field);
  if (close && field->at + field->length == close + 1) {
    *field = (struct field){at + 1, (int)(close - at - 1), cursor->line};
    trim(field);
  }
  return true;
}

int line_fields(const struct source *source, int line, struct field *fields, int room) {
  for (int i = 0; i < room; i++) fields[i] = (struct field){"", 0, line};
  struct cursor cursor = line_cursor(source, line);
  struct field field;
  int count = 0;
  for (int place = 0; next_field(&cursor, &field); place++) {
    if (place < room) fields[place] = field;
    if (field.length) count = place + 1;
  }
  return count;
}

bool field_among(struct field field, const char *words) {
  while (*words) {
    int length = 0;
    while (words[length] && words[length] != '|') length++;
    if (length == field.length && strncasecmp(words, field.at, length) == 0) return true;
    words += length + (words[length] == '|');
  }
  return false;
}

static char mark_of(struct field field) { return memchr(field.at, ',', field.length) ? ',' : '.'; }

bool field_is_numeric(struct field field) {
  struct decimal value;
  return decimal_parse(field.at, field.length, mark_of(field), DECIMAL_EXACT, &value) !=
             DECIMAL_NOT_A_NUMBER ||
         field_among(field, "nan|-nan|inf|-inf|infinity");
}

bool field_is_absent(struct field field) {
  if (field.length && isdigit((unsigned char)field.at[0])) return false;
  return !field.length || field_among(field, "-|--|\u2013|\u2014|x|none|n/a|na|#n/a|null");
}

bool field_digits(struct field field, long long *value) {
  *value = 0;
  if (field.length < 1 || field.length > 18) return false;
  for (int i = 0; i < field.length; i++) {
    if (field.at[i] < '0' || field.at[i] > '9') return false;
    *value = *value * 10 + (field.at[i] - '0');
  }
  return true;
}

static void note_mark(struct source *source, struct field field, char mark) {
  const char *at = memchr(field.at, mark, field.length);
  if (!at) return;
  bool may_group =
      field.at + field.length - at == 4 && at > field.at && at - field.at <= 3 && field.at[0] != '0';
  struct mark_use *use = mark == ',' ? &source->commas : &source->points;
  struct field *first = may_group ? &use->doubtful : &use->decimal;
  if (!first->at) *first = field;
}

static const char *remedy(struct field field, enum decimal_fault fault) {
  if (fault == DECIMAL_TOO_FINE) return "; --round N rounds to N decimals";
  bool nearly = fault == DECIMAL_NOT_A_NUMBER && field.length && isdigit((unsigned char)field.at[0]);
  return nearly ? "; write it without units or thousands separators" : "";
}

static enum status read_rounded(struct source *source, struct field field, const char *what, int rounding,
                                struct decimal *value) {
  long long whole;
  if (field.length <= DECIMAL_MAX_DIGITS && field_digits(field, &whole))
    return *value = (struct decimal){whole, 0}, STATUS_OK;
  enum decimal_fault fault = decimal_parse(field.at, field.length, mark_of(field), rounding, value);
  if (fault)
    return source_fail(source, field.line, "the %s \"%.*s\" %s%s", what, SHOWN(field),
                       decimal_fault_text(fault), remedy(field, fault));
  note_mark(source, field, mark_of(field));
  return STATUS_OK;
}

enum status read_decimal(struct source *source, struct field field, const char *what, struct decimal *value) {
  return read_rounded(source, field, what, source->reading.rounds ? source->reading.decimals : DECIMAL_EXACT,
                      value);
}

enum status read_whole(struct source *source, struct field field, const char *what, int64_t *value) {
  struct decimal number;
  TRY(read_rounded(source, field, what, DECIMAL_EXACT, &number));
  *value = number.units;
  if (!number.decimals) return STATUS_OK;
  return source_fail(source, field.line, "the %s \"%.*s\" is not a whole number", what, SHOWN(field));
}

enum status read_node(struct source *source, struct field field, int *node) {
  const struct graph *graph = &source->draft.graph;
  int64_t number;
  *node = 0;
  TRY(read_whole(source, field, "node", &number));
  if (number < graph->first_number || number - graph->first_number >= graph->nodes)
    return source_fail(source, field.line, "node %.*s is out of range: the nodes are %d to %d", SHOWN(field),
                       graph->first_number, graph->first_number + graph->nodes - 1);
  *node = (int)number - graph->first_number;
  return STATUS_OK;
}

// 1,250 is a decimal if the file has such as 1,5 too, or semicolons. 1.250 is one unless the file has commas.
enum status source_check_marks(struct source *source) {
  struct mark_use commas = source->commas, points = source->points;
  bool commas_are_decimal = !points.decimal.at && (commas.decimal.at || strchr(source->separators, ';'));
  struct field doubt = commas_are_decimal ? (struct field){0} : commas.doubtful;
  if (points.doubtful.at && (commas.decimal.at || commas.doubtful.at)) doubt = points.doubtful;
  if (!doubt.at) return STATUS_OK;
  return source_fail(source, doubt.line,
                     "the mark in %.*s may set off decimals or thousands; write decimal points only, and no "
                     "thousands separator",
                     SHOWN(doubt));
}
