#include "graphs/formats/sheet.h"

#include "base/memory.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// Not by a stray tab at the end, nor in a line such as "1 2 4,5", whose first cell would be several numbers.
static bool is_parted_by(const char *line, char separator) {
  bool quoted = false;
  const char *at = line += strspn(line, " ");
  for (; *at && (quoted || *at != separator); at++) quoted ^= *at == '"';
  size_t number = strspn(line, "0123456789.");
  const char *next = line + number + strspn(line + number, " ");
  bool trails = separator == '\t' && !at[strspn(at, " \t")];
  return *at && !trails && !(next > line + number && *next >= '0' && *next <= '9');
}

void choose_separator(struct source *source) {
  static const char *const CANDIDATES[] = {";", "\t", ","};
  int lines = 0, parted[COUNT_OF(CANDIDATES)] = {0};
  for (int line = source->last_line; line >= 1 && lines < 100; line--) {
    if (!source->lines[line] || !*source->lines[line]) continue;
    lines++;
    for (size_t i = 0; i < COUNT_OF(CANDIDATES); i++)
      parted[i] += is_parted_by(source->lines[line], *CANDIDATES[i]);
  }
  for (size_t i = 0; i < COUNT_OF(CANDIDATES) && !source->keeps_empty_cells; i++) {
    source->keeps_empty_cells = parted[i] && 2 * parted[i] >= lines;
    if (source->keeps_empty_cells) source->separators = CANDIDATES[i];
  }
}

bool fields_equal(struct field a, struct field b) {
  return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

static int *slot_of(const struct name_index *index, struct field name) {
  size_t mask = index->slot_count - 1, at = XXH3_64bits(name.at, name.length) & mask;
  while (index->slots[at] && !fields_equal(index->names[index->slots[at] - 1], name)) at = (at + 1) & mask;
  return index->slots + at;
}

int name_find(const struct name_index *index, struct field name) {
  return index->count ? *slot_of(index, name) - 1 : -1;
}

static bool grow_slots(struct name_index *index) {
  size_t slot_count = MAX(64, 4 * index->slot_count);
  int *slots = memory_array(slot_count, sizeof *slots);
  if (!slots) return false;
  memory_free(index->slots);
  index->slots = slots;
  index->slot_count = slot_count;
  for (size_t i = 0; i < index->count; i++) *slot_of(index, index->names[i]) = (int)i + 1;
  return true;
}

int name_add(struct name_index *index, struct field name) {
  if (!memory_ensure(&index->names, &index->capacity, index->count + 1, sizeof name)) return -1;
  if (2 * index->count >= index->slot_count && !grow_slots(index)) return -1;
  int *slot = slot_of(index, name);
  if (!*slot) {
    index->names[index->count++] = name;
    *slot = (int)index->count;
  }
  return *slot - 1;
}

enum status draft_named_nodes(struct source *source, const struct name_index *index) {
  TRY(draft_nodes(source, (int64_t)index->count, source->last_line));
  for (size_t node = 0; node < index->count; node++) TRY(draft_name(source, (int)node, index->names[node]));
  return STATUS_OK;
}

void name_index_free(struct name_index *index) {
  memory_free(index->names);
  memory_free(index->slots);
}
