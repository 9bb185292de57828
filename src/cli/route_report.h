// The answer of `cycles` or `paths`, as a record or for people.
#pragma once

#include "cli/routes.h"

#include <gmp.h>

struct route_answer {
  struct route_query query;
  enum status status;
  struct error note; // why there is no route, or what limit was met; may be empty
  double seconds;
  uint64_t expanded;
  const char *method; // may be NULL
  mpz_t count;
  bool truncated;
  int *route, length; // checked; the length is 0 without one
  int64_t distance, lower_bound;
};

// Returns the exit code.
int route_report(const struct graph_instance *instance, const struct route_answer *answer);
