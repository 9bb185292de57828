#include "table/queue.h"

#include "base/memory.h"

#include <string.h>

// A bucket's blocks double in size, so that the many small buckets stay small.
enum { FIRST_BLOCK_BYTES = 512, LARGEST_BLOCK_BYTES = 64 << 10 };

static struct queue_row *row_for(struct queue *queue, size_t f) {
  size_t count = queue->row_count;
  if (!memory_ensure(&queue->rows, &queue->row_count, f + 1, sizeof(void *))) return NULL;
  for (; count < queue->row_count; count++) queue->rows[count] = NULL;
  if (!queue->rows[f]) queue->rows[f] = memory_array(1, sizeof(struct queue_row));
  return queue->rows[f];
}

struct queue_block *queue_add_block(struct queue *queue, int bucket) {
  struct queue_row *row = row_for(queue, queue_f(bucket));
  if (!row) return NULL;
  struct queue_block *older = row->buckets[queue_h(bucket)];
  size_t bytes = FIRST_BLOCK_BYTES;
  while (older && bytes < 2 * sizeof(uint64_t) * older->capacity && bytes < LARGEST_BLOCK_BYTES) bytes *= 2;
  struct queue_block *block = memory_alloc(bytes);
  if (!block) return NULL;
  size_t items = (bytes - sizeof *block) / sizeof(uint64_t) / queue->item_words;
  *block = (struct queue_block){older, 0, items * queue->item_words};
  return row->buckets[queue_h(bucket)] = block;
}

int queue_first(struct queue *queue) {
  for (int bucket = queue->first; (size_t)queue_f(bucket) < queue->row_count; bucket++) {
    const struct queue_row *row = queue->rows[queue_f(bucket)];
    if (!row) bucket = queue_bucket(queue_f(bucket), QUEUE_ESTIMATES - 1);
    if (row && row->buckets[queue_h(bucket)]) return queue->first = bucket;
  }
  return queue->first = QUEUE_EMPTY;
}

size_t queue_pop(struct queue *queue, int bucket, size_t most, uint64_t *items) {
  struct queue_block **top = &queue->rows[queue_f(bucket)]->buckets[queue_h(bucket)];
  size_t wanted = most * queue->item_words, taken = 0;
  while (*top && taken < wanted) {
    struct queue_block *block = *top;
    size_t part = MIN(block->used, wanted - taken);
    block->used -= part;
    memcpy(items + taken, block->words + block->used, part * sizeof *items);
    taken += part;
    if (block->used) break;
    *top = block->older;
    memory_free(block);
  }
  return taken / queue->item_words;
}

void queue_destroy(struct queue *queue) {
  for (size_t f = 0; f < queue->row_count; f++) {
    for (int h = 0; queue->rows[f] && h < QUEUE_ESTIMATES; h++)
      for (struct queue_block *block = queue->rows[f]->buckets[h], *older; block; block = older) {
        older = block->older;
        memory_free(block);
      }
    memory_free(queue->rows[f]);
  }
  memory_free(queue->rows);
  *queue = queue_create(queue->item_words);
}
