#include "cli/record.h"
#include "cli/routes.h"

static const char *from, *to;
static bool hamiltonian;

static int solve(const struct graph_instance *instance) {
  struct route_query query = {.hamiltonian = hamiltonian};
  struct error error;
  if (resolve_node(instance, "from", from, &query.from, &error) ||
      resolve_node(instance, "to", to, &query.to, &error))
    return record_failure(STATUS_INVALID, &error);
  return routes_answer(instance, query);
}

static int run(int count, char **files) {
  if (!from || !to) return usage_failure("paths needs --from and --to");
  return routes_main(count, files, solve);
}

static const struct option_spec OPTIONS[] = {
    {"from", "NODE", OPTION_TEXT, &from, "where paths begin, by number or name"},
    {"to", "NODE", OPTION_TEXT, &to, "where they end; the same node gives the cycles through it"},
    {"hamiltonian", NULL, OPTION_FLAG, &hamiltonian, "only those that visit every node"},
    ROUTE_OPTIONS,
    GRAPH_INPUT_OPTIONS,
    {0},
};

const struct command paths_command = {
    "paths",
    "FILE...",
    "List, count or find the simple paths between two nodes, or the shortest\n"
    "Reads the same files as searchbench cycles.",
    "  searchbench graph grid 3x3 | searchbench paths - --from 1 --to 9\n"
    "  searchbench graph grid 10x10 | searchbench paths - --from 1 --to 100 --count\n"
    "  searchbench paths trip.csv --from Bern --to Graz --hamiltonian --shortest\n",
    OPTIONS,
    run,
};
