// What `cycles` and `paths` share: all but which routes they ask for.
#pragma once

#include "cli/graph_input.h"

extern struct route_options {
  bool list, count, first, shortest;
  long long limit;
  const char *method, *dot;
} route_options;

// clang-format off
#define ROUTE_OPTIONS \
  {"list", NULL, OPTION_FLAG, &route_options.list, "print each, with its distance (the default)"}, \
  {"count", NULL, OPTION_FLAG, &route_options.count, "count them, exactly"}, \
  {"first", NULL, OPTION_FLAG, &route_options.first, "find one, or prove that there is none"}, \
  {"shortest", NULL, OPTION_FLAG, &route_options.shortest, "find a shortest, and prove it"}, \
  {"limit", "K", OPTION_INTEGER, &route_options.limit, "end the list after K", 1, 1e18}, \
  {"method", "M", OPTION_TEXT, &route_options.method, "auto, frontier; --count: subsets, list; --first: backtrack, sat"}, \
  {"dot", "FILE", OPTION_TEXT, &route_options.dot, "write the graph for Graphviz, with the (first) route marked"}
// clang-format on

// Checks those options, and then calls `solve` as for_each_graph does.
int routes_main(int count, char **files, int (*solve)(const struct graph_instance *instance));

// Answers the query as the options say, and prints the answer. Returns the exit code.
int routes_answer(const struct graph_instance *instance, struct route_query query);
