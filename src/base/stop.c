#include "base/stop.h"

#include "base/clock.h"

#include <signal.h>
#include <stddef.h>
#include <sys/time.h>

atomic_int stop_cause;

static void on_deadline(int number) { atomic_compare_exchange_strong(&stop_cause, &(int){0}, number); }

static void on_interrupt(int number) {
  static atomic_llong first_millisecond;
  long long now = (long long)(clock_seconds() * 1000), first = 0;
  if (atomic_compare_exchange_strong(&first_millisecond, &first, now)) {
    atomic_store(&stop_cause, number);
  } else if (now - first > 1000) {
    signal(number, SIG_DFL);
    raise(number);
  }
}

static void catch_signal(int number, void (*handler)(int)) {
  sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void stop_catch_signals(void) {
  catch_signal(SIGINT, on_interrupt);
  catch_signal(SIGTERM, on_interrupt);
}

void stop_after(double seconds) {
  catch_signal(SIGALRM, on_deadline);
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  atomic_compare_exchange_strong(&stop_cause, &(int){SIGALRM}, 0);
  if (seconds <= 0) return;
  long long microseconds = (long long)(seconds * 1e6) + 1;
  struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
  setitimer(ITIMER_REAL, &timer, NULL);
}

enum status stop_status(void) {
  int cause = atomic_load(&stop_cause);
  if (!cause) return STATUS_OK;
  return cause == SIGALRM ? STATUS_TIME_LIMIT : STATUS_INTERRUPTED;
}

int stop_signal(void) {
  int cause = atomic_load(&stop_cause);
  return cause == SIGALRM ? 0 : cause;
}
