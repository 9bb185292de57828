// The terminal: the progress line and notices on standard error, and checked writes to standard output.
#pragma once

#include "base/compiler.h"

#include <stdbool.h>

enum { EXIT_SYSTEM_FAILURE = 4 };

// Installs the sinks of base/progress.h.
void output_start(bool quiet);

// Wipes the progress line. Call it before printing a result.
void output_clear_progress(void);

// Flushes standard output. If any write to it has failed, says so and exits.
void output_flush(void);

// "searchbench: ..." on standard error.
PRINTF_LIKE(1) void complain(const char *format, ...);
