#include "cli/record.h"
#include "cli/routes.h"

static const char *start;

static int solve(const struct graph_instance *instance) {
  struct error error;
  int node;
  if (resolve_node(instance, "start", start, &node, &error)) return record_failure(STATUS_INVALID, &error);
  return routes_answer(instance, (struct route_query){node, node, true});
}

static int run(int count, char **files) { return routes_main(count, files, solve); }

static const struct option_spec OPTIONS[] = {
    ROUTE_OPTIONS,
    {"start", "NODE", OPTION_TEXT, &start, "where cycles begin, by number or name; default: the first node"},
    GRAPH_INPUT_OPTIONS,
    {0},
};

const struct command cycles_command = {
    "cycles",
    "FILE...",
    "List, count or find a graph's Hamiltonian cycles, or the shortest\n"
    "Reads native rows, TSPLIB, DIMACS, graph6 and CSV matrices; with --format, edge lists and bare "
    "matrices.",
    "  searchbench graph knight 6x6 | searchbench cycles - --limit 3\n"
    "  searchbench graph grid 12x12 | searchbench cycles - --count\n"
    "  searchbench cycles alb1000.hcp --first\n"
    "  searchbench cycles berlin52.tsp --shortest --dot tour.dot\n",
    OPTIONS,
    run,
};
