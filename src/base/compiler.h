#pragma once

// For a generic loop whose callers pass constants: each call site gets its own specialised copy.
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))

enum { CACHE_LINE = 64 };
