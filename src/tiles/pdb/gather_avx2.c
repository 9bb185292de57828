#include "tiles/pdb/gather.h"

#include "base/compiler.h"

#include <immintrin.h>

typedef uint32_t __attribute__((may_alias)) chunk_bits;

ALWAYS_INLINE void gather_period(const struct gather *gather, size_t windows, const char *source,
                                 size_t chunks, chunk_bits *restrict target) {
  const uint16_t *offsets = gather->offsets;
  const struct chunk_bytes *picks = gather->picks;
  for (size_t chunk = 0; chunk < chunks; chunk++) {
    const __m256i masks = _mm256_loadu_si256((const void *)picks++);
    __m256i bytes = _mm256_setzero_si256();
    for (size_t i = 0; i < windows; i++) {
      const __m256i window =
          _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(source + *offsets++)));
      bytes |= _mm256_shuffle_epi8(window, _mm256_loadu_si256((const void *)picks++));
    }
    target[chunk] |= _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes & masks, masks));
  }
}

// A window may reach into the next row while another thread writes it. Those bytes are never picked, or land
// in the spare bits that the caller clears, so ThreadSanitizer is told to pass over these loads.
__attribute__((no_sanitize("thread"))) void gather_avx2(const struct gather *gather, const uint64_t *row,
                                                        size_t words, size_t period_words, uint64_t *target) {
  for (size_t first = 0; first < words; first += period_words) {
    const char *source = (const char *)(row + first);
    const size_t chunks = MIN(gather->chunks, 2 * (words - first));
    chunk_bits *to = (chunk_bits *)(target + first);
    switch (gather->windows) { // so that the inner loop unrolls
    case 1: gather_period(gather, 1, source, chunks, to); break;
    case 2: gather_period(gather, 2, source, chunks, to); break;
    case 3: gather_period(gather, 3, source, chunks, to); break;
    case 4: gather_period(gather, 4, source, chunks, to); break;
    case 5: gather_period(gather, 5, source, chunks, to); break;
    default: gather_period(gather, gather->windows, source, chunks, to);
    }
  }
}
