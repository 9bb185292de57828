// A bucket queue for best-first search. It holds bare items of a few words: an item's priority f and its
// estimate h are known from its bucket. The least f comes first, then the least h, then the newest.
#pragma once

#include "base/compiler.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { QUEUE_ESTIMATES = 512, QUEUE_EMPTY = INT_MAX };

struct queue_block {
  struct queue_block *older;
  uint32_t used, capacity; // in words
  uint64_t words[];
};

struct queue_row {
  struct queue_block *buckets[QUEUE_ESTIMATES];
};

struct queue {
  int item_words;
  struct queue_row **rows; // by f; NULL where nothing was pushed
  size_t row_count;
  int first; // no bucket before this one holds anything
};

// Buckets are numbered in the order in which they are served.
static inline int queue_bucket(int f, int h) { return f * QUEUE_ESTIMATES + h; }
static inline int queue_f(int bucket) { return bucket / QUEUE_ESTIMATES; }
static inline int queue_h(int bucket) { return bucket % QUEUE_ESTIMATES; }

static inline struct queue queue_create(int item_words) {
  return (struct queue){.item_words = item_words, .first = QUEUE_EMPTY};
}

void queue_destroy(struct queue *queue);

// The first bucket that holds anything, or QUEUE_EMPTY.
int queue_first(struct queue *queue);

// Takes up to `most` items from that bucket. Returns their number.
size_t queue_pop(struct queue *queue, int bucket, size_t most, uint64_t *items);

struct queue_block *queue_add_block(struct queue *queue, int bucket);

// False when memory has run out. `words` is queue->item_words.
ALWAYS_INLINE bool queue_push(struct queue *queue, int bucket, const uint64_t *item, int words) {
  size_t f = (unsigned)bucket / QUEUE_ESTIMATES;
  struct queue_row *row = f < queue->row_count ? queue->rows[f] : NULL;
  struct queue_block *block = row ? row->buckets[(unsigned)bucket % QUEUE_ESTIMATES] : NULL;
  if (!block || block->used == block->capacity) block = queue_add_block(queue, bucket);
  if (!block) return false;
  for (int i = 0; i < words; i++) block->words[block->used + i] = item[i];
  block->used += words;
  queue->first = MIN(queue->first, bucket);
  return true;
}
