// How lower layers tell the user what is going on. They only word it: cli/ installs the sinks that print.
#pragma once

#include "base/compiler.h"

#include <stdbool.h>

#define PROGRESS_NO_BAR (-1.0)

struct progress_sinks {
  void (*line)(double fraction, const char *text); // NULL when nobody watches
  void (*notice)(const char *text);
};

// Progress stays silent for the first second after this.
void progress_start(struct progress_sinks sinks);

// True for one caller, on any thread, about ten times a second. That caller then calls progress_show.
bool progress_due(void);

// Replaces the progress line. `fraction` is from 0 to 1, or PROGRESS_NO_BAR.
PRINTF_LIKE(2) void progress_show(double fraction, const char *format, ...);

// A warning that stays on the screen.
PRINTF_LIKE(1) void notice(const char *format, ...);
