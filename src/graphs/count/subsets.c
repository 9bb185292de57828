// The DP of Bellman, and of Held and Karp (1962), with sums in place of minima.
//
// A cell counts the paths from the start through just one set of inner nodes that end at one of them. Sets
// are taken by size, and ranked within their size, so only two layers are held and none has gaps. A cell has
// one predecessor set, so threads never write the same one.
#include "graphs/count/subsets.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/stop.h"

#include <math.h>

typedef unsigned __int128 wide;

// A cell for k nodes is at most (k - 1)!. 20! fits one word, and 3 * 33! two.
enum { MAX_INNER = 33, ONE_WORD_UP_TO = 21, SLICE = 1024 };

struct subsets {
  int inner;
  uint64_t all, after_start, before_end, before[MAX_INNER];
  uint64_t binomials[MAX_INNER + 1][MAX_INNER + 2];
};

struct layer {
  int size; // of its sets
  void *cells;
};

static int inner_nodes(const struct graph *graph, struct route_query query) {
  return graph->nodes - 1 - (query.from != query.to);
}

static double layer_bytes(int inner, int size) {
  double sets = 1;
  for (int i = 0; i < size; i++) sets = sets * (inner - i) / (i + 1);
  return sets * size * (size > ONE_WORD_UP_TO ? 16 : 8);
}

double subsets_bytes(const struct graph *graph, struct route_query query) {
  int inner = inner_nodes(graph, query);
  double most = 0;
  if (inner > MAX_INNER) return INFINITY;
  for (int size = 1; size <= inner; size++)
    most = fmax(most, layer_bytes(inner, size) + layer_bytes(inner, size + 1));
  return most;
}

double subsets_cells(const struct graph *graph, struct route_query query) {
  return ldexp(inner_nodes(graph, query), inner_nodes(graph, query) - 1);
}

static int inner_place(struct route_query query, int node) {
  return node - (node > query.from) - (query.from != query.to && node > query.to);
}

static void describe(struct subsets *sets, const struct graph *graph, struct route_query query) {
  *sets = (struct subsets){.inner = inner_nodes(graph, query)};
  sets->all = (UINT64_C(1) << sets->inner) - 1;
  for (int node = 0; node < graph->nodes; node++) FOR_ARCS(arc, graph, node) {
      bool from_inner = node != query.from && node != query.to,
           to_inner = arc->to != query.from && arc->to != query.to;
      if (from_inner && to_inner)
        sets->before[inner_place(query, arc->to)] |= UINT64_C(1) << inner_place(query, node);
      if (node == query.from && to_inner) sets->after_start |= UINT64_C(1) << inner_place(query, arc->to);
      if (from_inner && arc->to == query.to) sets->before_end |= UINT64_C(1) << inner_place(query, node);
    }
  for (int n = 0; n <= MAX_INNER; n++) {
    sets->binomials[n][0] = 1;
    for (int k = 1; k <= n; k++)
      sets->binomials[n][k] = sets->binomials[n - 1][k - 1] + sets->binomials[n - 1][k];
  }
}

static uint64_t set_of_rank(const struct subsets *sets, int size, uint64_t rank) {
  uint64_t set = 0;
  for (int node = sets->inner - 1; size; node--) {
    if (sets->binomials[node][size] > rank) continue;
    rank -= sets->binomials[node][size--];
    set |= UINT64_C(1) << node;
  }
  return set;
}

// Gosper's step, to the next larger number with as many bits.
static uint64_t next_set(uint64_t set) {
  uint64_t carried = set + (set & -set);
  return carried | ((set ^ carried) >> 2 >> __builtin_ctzll(set));
}

// Sums the cells of the nodes in `wanted`. In a dense graph it is quicker to take the others from the total.
static inline wide sum_cells(const wide *cells, wide total, uint64_t set, uint64_t wanted, bool by_others) {
  wide sum = 0;
  for (uint64_t rest = set & (by_others ? ~wanted : wanted); rest; rest &= rest - 1)
    sum += cells[__builtin_ctzll(rest)];
  return by_others ? total - sum : sum;
}

// Fills the cells that follow from one set. Returns the routes that end from it.
static inline wide extend_set(const struct subsets *sets, uint64_t dense, struct layer from, struct layer to,
                              uint64_t set, uint64_t rank) {
  wide cells[MAX_INNER], total = 0;
  uint64_t new_rank = 0; // of the set with one more node, but for that node's own term
  int place = 0;
  for (uint64_t rest = set; rest; rest &= rest - 1, place++) {
    size_t cell = rank * from.size + place;
    int node = __builtin_ctzll(rest);
    total += cells[node] =
        from.size > ONE_WORD_UP_TO ? ((wide *)from.cells)[cell] : ((uint64_t *)from.cells)[cell];
    new_rank += sets->binomials[node][place + 2];
  }
  if (!total) return 0;
  place = 0;
  for (int node = 0; node < sets->inner; node++) {
    if (set >> node & 1) {
      new_rank += sets->binomials[node][place + 1] - sets->binomials[node][place + 2];
      place++;
      continue;
    }
    size_t cell = (new_rank + sets->binomials[node][place + 1]) * to.size + place;
    wide paths = sum_cells(cells, total, set, sets->before[node], dense >> node & 1);
    if (to.size > ONE_WORD_UP_TO) ((wide *)to.cells)[cell] = paths;
    if (to.size <= ONE_WORD_UP_TO) ((uint64_t *)to.cells)[cell] = (uint64_t)paths;
  }
  return sum_cells(cells, total, set, sets->before_end, false);
}

static wide extend_layer(const struct subsets *sets, struct layer from, struct layer to) {
  uint64_t count = sets->binomials[sets->inner][from.size], dense = 0;
  for (int node = 0; node < sets->inner; node++)
    dense |= (uint64_t)(2 * __builtin_popcountll(sets->before[node]) > sets->inner) << node;
  wide routes = 0;
#pragma omp parallel for schedule(dynamic) if (count > SLICE)
  for (uint64_t first = 0; first < count; first += SLICE) {
    if (stop_requested()) continue;
    if (progress_due())
      progress_show((from.size + (double)first / (double)count) / (sets->inner + 1),
                    "counting: sets of %d nodes", from.size);
    uint64_t set = set_of_rank(sets, from.size, first);
    wide own = 0;
    for (uint64_t rank = first; rank < MIN(first + SLICE, count); rank++, set = next_set(set))
      own += extend_set(sets, dense, from, to, set, rank);
#pragma omp critical(subset_routes)
    routes += own;
  }
  return routes;
}

static size_t bytes_of(const struct subsets *sets, int size) {
  return sets->binomials[sets->inner][size] * size *
         (size > ONE_WORD_UP_TO ? sizeof(wide) : sizeof(uint64_t));
}

enum status count_by_subsets(const struct graph *graph, struct route_query query, mpz_t count,
                             uint64_t *expanded) {
  struct subsets sets;
  describe(&sets, graph, query);
  bool both_ways_round = !graph->directed && query.from == query.to;
  int least_size = query.hamiltonian ? sets.inner : both_ways_round ? 2 : 0;
  wide routes = !least_size && graph_arc(graph, query.from, query.to);
  struct layer layer = {1, pages_alloc(bytes_of(&sets, 1))};
  for (int node = 0; layer.cells && node < sets.inner; node++)
    ((uint64_t *)layer.cells)[node] = sets.after_start >> node & 1;
  while (layer.cells && layer.size <= sets.inner && !stop_requested()) {
    struct layer next = {layer.size + 1, pages_alloc(bytes_of(&sets, layer.size + 1))};
    wide ending = next.cells ? extend_layer(&sets, layer, next) : 0;
    if (layer.size >= least_size) routes += ending;
    *expanded += sets.binomials[sets.inner][layer.size] * layer.size;
    pages_free(layer.cells, bytes_of(&sets, layer.size));
    layer = next;
  }
  pages_free(layer.cells, bytes_of(&sets, layer.size));
  routes >>= both_ways_round;
  mpz_import(count, 2, -1, sizeof(uint64_t), 0, 0, (uint64_t[]){(uint64_t)routes, (uint64_t)(routes >> 64)});
  return layer.cells ? stop_status() : STATUS_MEMORY_LIMIT;
}
