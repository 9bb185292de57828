// A fixed shuffle of bits as byte shuffles, for rows so full that moving their bits one by one would be
// slower. Each chunk of 32 target bits picks the bytes that hold its bits out of a few 16-byte windows of the
// source.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CHUNK_BITS = 32, WINDOW_BYTES = 16 };

struct chunk_bytes {
  uint8_t each[CHUNK_BITS];
};

struct gather {
  size_t chunks, windows;    // in a period, and for each chunk
  uint16_t *offsets;         // of each chunk's windows
  struct chunk_bytes *picks; // for each chunk: each bit's mask in its byte, then its byte in each window
};

// For the shuffle that takes each of `bits` bits to its target. False when the memory is not there.
bool gather_create(struct gather *gather, const uint16_t *targets, size_t bits);
void gather_destroy(struct gather *gather);

// ORs the shuffled row into `target`. The shuffle repeats every `period_words`. Where the row ends within a
// period, it reads past the row and may set the spare bits of its last word.
void gather_avx2(const struct gather *gather, const uint64_t *row, size_t words, size_t period_words,
                 uint64_t *target);
