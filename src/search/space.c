#include "search/space.h"

#include "base/memory.h"

bool space_create_table(const struct space *space, int value_bits, struct table *table) {
  if (space->ranks) return table_create_dense(table, space->ranks);
  return table_create(table, 1024, CEIL_DIV(space->key_bits + value_bits, 64), value_bits);
}

bool batch_create(struct batch *batch, const struct space *space, int key_words) {
  size_t most = (size_t)SPACE_BATCH * space->max_children;
  *batch =
      (struct batch){.children = {memory_array(most * space->item_words, sizeof(uint64_t)),
                                  memory_array(most, sizeof(uint16_t)), memory_array(most, sizeof(uint16_t))},
                     .keys = memory_array(most * key_words, sizeof(uint64_t)),
                     .outcomes = memory_alloc(most)};
  return batch->children.items && batch->children.estimates && batch->children.owner_steps && batch->keys &&
         batch->outcomes;
}

void batch_destroy(struct batch *batch) {
  memory_free(batch->children.items);
  memory_free(batch->children.estimates);
  memory_free(batch->children.owner_steps);
  memory_free(batch->keys);
  memory_free(batch->outcomes);
}

ALWAYS_INLINE size_t keep_best(uint64_t *items, int words, size_t count, const uint8_t *outcomes) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    for (int word = 0; word < words; word++) items[kept * words + word] = items[i * words + word];
    kept += outcomes[i] != TABLE_DOMINATED;
  }
  return kept;
}

size_t batch_settle(struct batch *batch, const struct space *space, struct table *table, uint64_t *items,
                    size_t count, int depth) {
  space->keys(space->context, items, count, table->words, batch->keys);
  table_relax_batch(table, batch->keys, count, depth, batch->outcomes);
  if (space->item_words == 1) return keep_best(items, 1, count, batch->outcomes);
  return keep_best(items, space->item_words, count, batch->outcomes);
}

int visited_key_depth(const struct visited *visited, const uint64_t *key) {
  uint64_t depth;
  for (int i = 0; i < visited->count; i++)
    if (table_find(&visited->tables[i], key, &depth)) return (int)depth;
  return visited->depth_elsewhere ? visited->depth_elsewhere(key, visited->tables[0].words) : -1;
}

int visited_depth(const struct visited *visited, const struct space *space, const uint64_t *item) {
  uint64_t key[TABLE_MAX_WORDS];
  space->keys(space->context, item, 1, visited->tables[0].words, key);
  return visited_key_depth(visited, key);
}
