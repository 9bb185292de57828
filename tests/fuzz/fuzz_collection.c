// Any text as a collection is refused, or gives partitions that each hold every tile once.
#include "base/memory.h"
#include "tiles/pdb/collection.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const struct shape SHAPES[] = {{5, 5}, {4, 4}, {2, 12}, {3, 2}};
  const struct shape shape = SHAPES[size % COUNT_OF(SHAPES)];
  struct puzzle puzzle;
  struct board goal;
  struct text text;
  struct error error;
  struct collection collection;
  goal_named(GOAL_NAMES[size % COUNT_OF(GOAL_NAMES)], shape, &goal);
  puzzle_create(&puzzle, shape, &goal);
  if (text_copy(&text, "input", data, size, &error)) return 0;
  const bool read = collection_read(&collection, &puzzle, &text, &error) == STATUS_OK;
  text_free(&text);
  for (int i = 0; read && i < collection.count; i++) {
    uint32_t taken = 1U << goal.blank;
    for (int number = 0; number < collection.each[i].count; number++) {
      if (taken & collection.each[i].homes[number]) abort();
      taken |= collection.each[i].homes[number];
    }
    if (taken != (1U << puzzle.cells) - 1) abort();
  }
  if (memory_used()) abort();
  return 0;
}
