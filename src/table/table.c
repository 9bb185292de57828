#include "table/table.h"

#include "base/memory.h"
#include "base/stop.h"

#include <omp.h>

// Linear probing slows sharply as the table fills; the second figure is for when memory allows no better.
static const double USUAL_LOAD = 0.75, HIGHEST_LOAD = 0.92;

enum { BATCH = 256, PREFETCH_AHEAD = 24 };

static size_t table_bytes(const struct table *table) {
  return (table->dense ? CEIL_DIV(table->capacity, 8) : table->capacity * table->words) * sizeof(uint64_t);
}

// Root splitting makes many small tables, for which the heap is far quicker than a fresh mapping.
static bool is_mapped(const struct table *table) { return table_bytes(table) >= HUGE_PAGE; }

static bool allocate(struct table *table) {
  if (!table->dense && table->capacity > memory_limit() / sizeof(uint64_t) / table->words) return false;
  table->slots = is_mapped(table) ? pages_alloc(table_bytes(table)) : memory_array(table_bytes(table), 1);
  return table->slots;
}

bool table_create(struct table *table, size_t capacity, int words, int value_bits) {
  *table = (struct table){.capacity = capacity, .words = words, .value_bits = value_bits};
  return allocate(table);
}

bool table_create_dense(struct table *table, size_t ranks) {
  *table = (struct table){.capacity = ranks, .words = 1, .value_bits = 8, .dense = true};
  return allocate(table);
}

void table_destroy(struct table *table) {
  if (is_mapped(table)) {
    pages_free((void *)table->slots, table_bytes(table));
  } else {
    memory_free((void *)table->slots);
  }
  table->slots = NULL;
}

ALWAYS_INLINE bool read_slot(const struct table *table, size_t slot, int words, uint64_t *key,
                             uint64_t *value) {
  for (int i = 0; i < words; i++)
    key[i] = ~atomic_load_explicit(table->slots + slot * words + i, memory_order_acquire);
  uint64_t last = key[words - 1];
  key[words - 1] = last >> table->value_bits;
  *value = last & ((UINT64_C(1) << table->value_bits) - 1);
  return last != UINT64_MAX;
}

bool table_read_slot(const struct table *table, size_t slot, uint64_t *key, uint64_t *value) {
  return read_slot(table, slot, table->words, key, value);
}

static uint64_t dense_value(uint64_t word, uint64_t rank) { return ~word >> rank % 8 * 8 & 0xFF; }

bool table_find(const struct table *table, const uint64_t *key, uint64_t *value) {
  if (table->dense) return (*value = dense_value(table->slots[*key / 8], *key)) != 0xFF;
  size_t at = table_home(table, key, table->words);
  for (size_t probes = 0; probes < table->capacity; probes++, at = at + 1 == table->capacity ? 0 : at + 1) {
    uint64_t held[TABLE_MAX_WORDS];
    if (!table->slots[at * table->words]) return false;
    if (table_read_slot(table, at, held, value) && memcmp(held, key, table->words * sizeof *key) == 0)
      return true;
  }
  return false;
}

static enum table_outcome relax_dense(struct table *table, uint64_t rank, uint64_t value) {
  _Atomic uint64_t *word = table->slots + rank / 8;
  for (uint64_t held = *word, old; (old = dense_value(held, rank)) > value;)
    if (atomic_compare_exchange_weak(word, &held, held ^ (old ^ value) << rank % 8 * 8))
      return old == 0xFF ? TABLE_NEW : TABLE_IMPROVED;
  return TABLE_DOMINATED;
}

ALWAYS_INLINE void relax_hashed(struct table *table, const uint64_t *keys, int words, size_t count,
                                uint64_t value, uint8_t *outcomes) {
  struct table local = *table; // atomics would make the compiler reload its fields
  size_t homes[BATCH];
  for (size_t i = 0; i < count; i++) homes[i] = table_home(&local, keys + i * words, words);
  for (size_t i = 0; i < count + PREFETCH_AHEAD; i++) {
    if (i < count) table_prefetch(&local, homes[i], words);
    if (i < PREFETCH_AHEAD) continue;
    size_t due = i - PREFETCH_AHEAD;
    outcomes[due] = table_relax(&local, keys + due * words, words, value, &homes[due]);
  }
}

void table_relax_batch(struct table *table, const uint64_t *keys, size_t count, uint64_t value,
                       uint8_t *outcomes) {
  for (size_t done = 0; done < count; done += BATCH) {
    size_t part = MIN(count - done, BATCH);
    const uint64_t *first = keys + done * table->words;
    if (table->dense) {
      for (size_t i = 0; i < part; i++) table_prefetch(table, first[i] / 8, 1);
      for (size_t i = 0; i < part; i++) outcomes[done + i] = relax_dense(table, first[i], value);
    } else if (table->words == 1) {
      relax_hashed(table, first, 1, part, value, outcomes + done);
    } else if (table->words == 2) {
      relax_hashed(table, first, 2, part, value, outcomes + done);
    } else {
      relax_hashed(table, first, table->words, part, value, outcomes + done);
    }
  }
}

ALWAYS_INLINE void move_slots(const struct table *from, size_t first, size_t end, int words,
                              struct table to) {
  for (size_t slot = first; slot < end; slot++) {
    uint64_t key[TABLE_MAX_WORDS], value;
    if (!read_slot(from, slot, words, key, &value)) continue;
    size_t home = table_home(&to, key, words);
    table_find_or_insert(&to, key, words, value, &home);
  }
}

static void move_slice(const struct table *from, size_t first, size_t end, struct table to) {
  if (from->words == 1) move_slots(from, first, end, 1, to);
  if (from->words == 2) move_slots(from, first, end, 2, to);
  if (from->words > 2) move_slots(from, first, end, from->words, to);
}

static bool grow_by_copying(struct table *table, struct table grown) {
  if (!allocate(&grown)) return false;
  move_slice(table, 0, table->capacity, grown);
  table_destroy(table);
  *table = grown;
  return true;
}

// Unmaps each old slice once it is moved, so only the slices in hand are held twice.
static bool grow_by_sweeping(struct table *table, struct table grown) {
  enum { SLICE = HUGE_PAGE / sizeof(uint64_t) };
  const size_t slot_bytes = table->words * sizeof(uint64_t), extra = table_bytes(&grown) - table_bytes(table);
  size_t movers = omp_in_parallel() ? 1 : omp_get_max_threads();
  while (movers && !memory_reserve(extra + movers * SLICE * slot_bytes)) movers /= 2;
  if (!movers) return false;
  grown.slots = pages_map(table_bytes(&grown));
  if (grown.slots) {
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(movers)
    for (size_t first = 0; first < table->capacity; first += SLICE) {
      size_t end = MIN(first + SLICE, table->capacity);
      if (!stop_requested()) move_slice(table, first, end, grown);
      pages_unmap((void *)(table->slots + first * table->words), (end - first) * slot_bytes);
    }
    *table = grown;
  }
  memory_release(movers * SLICE * slot_bytes + (grown.slots ? 0 : extra));
  return grown.slots;
}

enum status table_reserve(struct table *table, size_t keys) {
  if (table->dense || (double)keys <= USUAL_LOAD * (double)table->capacity) return STATUS_OK;
  size_t wanted = MAX(2 * table->capacity, table_slots_for(keys));
  // The caller's queues grow along with the table, so they keep a share of what is left.
  size_t affordable = table->capacity + memory_available() / 2 / (table->words * sizeof(uint64_t));
  struct table grown = *table;
  grown.capacity = MIN(wanted, affordable);
  bool fits_as_is = (double)keys <= HIGHEST_LOAD * (double)table->capacity;
  bool worth_a_move = grown.capacity >= table->capacity + table->capacity / (fits_as_is ? 4 : 32) &&
                      (double)keys <= HIGHEST_LOAD * (double)grown.capacity;
  if (worth_a_move && (is_mapped(table) ? grow_by_sweeping(table, grown) : grow_by_copying(table, grown)))
    return stop_status();
  return fits_as_is ? STATUS_OK : STATUS_MEMORY_LIMIT;
}
