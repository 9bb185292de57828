#include "base/progress.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

static struct progress_sinks installed;
static _Atomic double next_due;

void progress_start(struct progress_sinks sinks) {
  installed = sinks;
  next_due = clock_seconds() + 1;
}

bool progress_due(void) {
  if (!installed.line) return false;
  double now = clock_seconds(), due = next_due;
  return now >= due && atomic_compare_exchange_strong(&next_due, &due, now + 0.1);
}

void progress_show(double fraction, const char *format, ...) {
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (installed.line) installed.line(fraction, text);
}

void notice(const char *format, ...) {
  char text[8192];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (installed.notice) installed.notice(text);
}
