#include "cli/output.h"

#include "base/progress.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static atomic_bool progress_shown;

static void show_progress(double fraction, const char *text) {
  static const char FULL[] = "####################";
  const int bar = sizeof FULL - 1;
  char line[320];
  if (fraction < 0) {
    snprintf(line, sizeof line, "%s", text);
  } else {
    fraction = MIN(fraction, 1);
    snprintf(line, sizeof line, "[%-*.*s] %3d%% %s", bar, (int)(fraction * bar), FULL, (int)(fraction * 100),
             text);
  }
  struct winsize window = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : 80) - 1, line);
  progress_shown = true;
}

static void show_notice(const char *text) { complain("%s", text); }

void output_start(bool quiet) {
  progress_start(
      (struct progress_sinks){!quiet && isatty(STDERR_FILENO) ? show_progress : NULL, show_notice});
}

void output_clear_progress(void) {
  if (atomic_exchange(&progress_shown, false)) fputs("\r\033[K", stderr);
}

void output_flush(void) {
  if (fflush(stdout) == 0 && !ferror(stdout)) return;
  complain("cannot write the output: %s", strerror(errno));
  _exit(EXIT_SYSTEM_FAILURE);
}

void complain(const char *format, ...) {
  output_clear_progress();
  va_list arguments;
  va_start(arguments, format);
  fputs("searchbench: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
}
