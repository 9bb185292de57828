#include "base/memory.h"

#include "base/compiler.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef WITH_JEMALLOC
#include <jemalloc/jemalloc.h>

// Queue blocks are many and read once each, so put them on huge pages. Each arena and each thread's cache
// holds memory that the budget cannot see, so keep the first few and the second small.
const char *malloc_conf = "thp:always,narenas:2,lg_tcache_max:12";

enum { PADDED_FROM = 16 << 10, PADDING = 4 << 10 }; // jemalloc adds a page to each large block

static void return_freed_heap(void) { mallctl("arena.4096.purge", NULL, NULL, NULL, 0); } // 4096: all arenas
#else
enum { PADDED_FROM = 1, PADDING = 16 };

static void return_freed_heap(void) { malloc_trim(0); }
#endif

enum { RETURN_HEAP_AFTER = 8 << 20 };

static size_t limit = SIZE_MAX / 2;
static atomic_size_t used;
static atomic_size_t freed_heap; // at most this much is freed but still resident

void memory_set_limit(size_t bytes) { limit = MIN(bytes, SIZE_MAX / 2); }
size_t memory_limit(void) { return limit; }
size_t memory_used(void) { return used; }

size_t memory_available(void) {
  size_t taken = used;
  return taken < limit ? limit - taken : 0;
}

// Not getrusage: its peak survives exec, so it would report a large parent's size as ours.
size_t memory_peak(void) {
  FILE *file = fopen("/proc/self/status", "re");
  if (!file) return 0;
  char line[256];
  size_t kibibytes = 0;
  while (!kibibytes && fgets(line, sizeof line, file))
    if (strncmp(line, "VmHWM:", 6) == 0) kibibytes = strtoull(line + 6, NULL, 10);
  fclose(file);
  return kibibytes << 10;
}

bool memory_reserve(size_t bytes) {
  size_t taken = used;
  do {
    if (bytes > limit || taken > limit - bytes) return false;
  } while (!atomic_compare_exchange_weak(&used, &taken, taken + bytes));
  // Freed heap is still resident: hand it back before it could carry the process past the cap.
  size_t idle = freed_heap;
  if (idle > RETURN_HEAP_AFTER && (bytes >= RETURN_HEAP_AFTER || idle > limit - taken - bytes) &&
      atomic_exchange(&freed_heap, 0) > RETURN_HEAP_AFTER)
    return_freed_heap();
  return true;
}

void memory_release(size_t bytes) { used -= bytes; }

static size_t footprint(void *block) {
  size_t bytes = malloc_usable_size(block);
  return bytes + (bytes >= PADDED_FROM ? PADDING : 0);
}

// Swaps the reservation for what the allocator really gave.
static void *settle(void *block, size_t reserved) {
  used += footprint(block) - reserved;
  return block;
}

void *memory_alloc(size_t bytes) {
  return memory_reserve(bytes) ? settle(malloc(MAX(bytes, 1)), bytes) : NULL;
}

void *memory_array(size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || !memory_reserve(bytes)) return NULL;
  return settle(calloc(MAX(bytes, 1), 1), bytes);
}

void *memory_resize(void *block, size_t bytes) {
  size_t old_bytes = footprint(block);
  if (!memory_reserve(bytes)) return NULL;
  void *moved = settle(realloc(block, MAX(bytes, 1)), bytes);
  if (!moved) return NULL;
  used -= old_bytes;
  freed_heap += old_bytes;
  return moved;
}

void memory_free(void *block) {
  size_t bytes = footprint(block);
  free(block);
  used -= bytes;
  freed_heap += bytes;
}

bool memory_ensure(void *array_pointer, size_t *capacity, size_t needed, size_t size) {
  if (needed <= *capacity) return true;
  size_t grown = MAX(MAX(needed, 16), *capacity + *capacity / 2), bytes;
  if (__builtin_mul_overflow(grown, size, &bytes)) return false;
  void *array;
  memcpy(&array, array_pointer, sizeof array);
  array = memory_resize(array, bytes);
  if (!array) return false;
  memcpy(array_pointer, &array, sizeof array);
  *capacity = grown;
  return true;
}

static size_t whole_pages(size_t bytes) {
  size_t page = (size_t)getpagesize();
  return CEIL_DIV(MAX(bytes, 1), page) * page;
}

void *pages_map(size_t bytes) {
  bytes = whole_pages(bytes);
  size_t slack = bytes >= HUGE_PAGE ? HUGE_PAGE : 0;
  char *start = mmap(NULL, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return NULL;
  if (!slack) return start;
  size_t lead = -(uintptr_t)start % HUGE_PAGE;
  if (lead) munmap(start, lead);
  munmap(start + lead + bytes, slack - lead);
  madvise(start + lead, bytes, MADV_HUGEPAGE);
  return start + lead;
}

void pages_unmap(void *pages, size_t bytes) { munmap(pages, whole_pages(bytes)); }

void *pages_alloc(size_t bytes) {
  if (!memory_reserve(bytes)) return NULL;
  void *pages = pages_map(bytes);
  if (!pages) memory_release(bytes);
  return pages;
}

void pages_free(void *pages, size_t bytes) {
  if (!pages) return;
  pages_unmap(pages, bytes);
  memory_release(bytes);
}

struct size_text size_text(double bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++) bytes /= 1024;
  struct size_text result;
  snprintf(result.text, sizeof result.text, bytes < 999.5 || bytes >= 1e4 ? "%.3g %s" : "%.0f %s", bytes,
           units[unit]);
  return result;
}
