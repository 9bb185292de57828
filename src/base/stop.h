// The deadline and the stop flag. Timers and signals set the flag, so a hot loop polls it with one load.
#pragma once

#include "base/status.h"

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_int stop_cause; // the number of the signal that arrived, or 0

static inline bool stop_requested(void) { return atomic_load_explicit(&stop_cause, memory_order_relaxed); }

// From here on SIGINT and SIGTERM set the flag. A further one, over a second after the first, kills.
void stop_catch_signals(void);

// Starts a new deadline (0 for none) and forgets an expired one. An interrupt is never forgotten.
void stop_after(double seconds);

// STATUS_TIME_LIMIT, STATUS_INTERRUPTED, or STATUS_OK while nothing has asked to stop.
enum status stop_status(void);

// SIGINT or SIGTERM if one arrived, else 0.
int stop_signal(void);
