// What matrices and edge lists need, since spreadsheets write them: cells, and nodes known by name.
#pragma once

#include "graphs/formats/source.h"

// Sets the source's separators to the one that most lines have: semicolon, tab, comma, or else spaces.
void choose_separator(struct source *source);

bool fields_equal(struct field a, struct field b);

static inline bool field_is_word(struct field field) {
  return !field_is_numeric(field) && !field_is_absent(field);
}

// Numbers names in the order that they first come.
struct name_index {
  struct field *names;
  int *slots; // a name's number plus one
  size_t count, capacity, slot_count;
};

// -1 if it is not there.
int name_find(const struct name_index *index, struct field name);

// The name's number, old or new; -1 when the memory is not there.
int name_add(struct name_index *index, struct field name);

// Gives the draft these nodes.
enum status draft_named_nodes(struct source *source, const struct name_index *index);

void name_index_free(struct name_index *index);
