// SplitMix64 (Steele, Lea and Flood 2014): a seed gives the same numbers on every machine.
#pragma once

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state) {
  uint64_t mixed = *state += 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
  return mixed ^ (mixed >> 31);
}

// Uniform in [0, limit), with a bias below limit / 2^64.
static inline uint64_t random_below(uint64_t *state, uint64_t limit) {
  return (uint64_t)(((unsigned __int128)random_next(state) * limit) >> 64);
}

// Uniform in [0, 1).
static inline double random_unit(uint64_t *state) { return (double)(random_next(state) >> 11) * 0x1p-53; }
