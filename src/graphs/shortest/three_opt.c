// Iterated 3-opt: exchange two or three edges while that shortens the cycle (Lin 1965), trying only near
// neighbours and only where something has changed; then kick the cycle with a double bridge and go on from
// the better of the two (Martin, Otto and Felten 1991). A missing edge counts as a very long one.
#include "graphs/shortest/three_opt.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/stop.h"

#include <string.h>

enum { NEAR = 7, KICK_SEGMENT = 16, SMALL_MATRIX = 1 << 20 };

static void keep_if_near(struct arc *near, struct arc arc) {
  int place = 0;
  while (place < NEAR && near[place].to >= 0 && near[place].distance <= arc.distance) place++;
  if (place == NEAR) return;
  memmove(near + place + 1, near + place, (NEAR - 1 - place) * sizeof *near);
  near[place] = arc;
}

bool neighbourhood_create(struct neighbourhood *around, const struct circuit *circuit) {
  const size_t nodes = circuit->nodes;
  *around = (struct neighbourhood){circuit, .near = memory_array(nodes * (NEAR + 1), sizeof(struct arc))};
  if (!around->near ||
      !adjacency_create(&around->adjacency, circuit->nodes, circuit->edges, circuit->edge_count))
    return false;
  if (nodes * nodes <= MAX(SMALL_MATRIX, 8 * circuit->edge_count))
    around->lengths = memory_alloc(nodes * nodes * sizeof(int64_t));
  for (size_t i = 0; around->lengths && i < nodes * nodes; i++) around->lengths[i] = circuit->too_long;
  for (size_t i = 0; i < nodes * (NEAR + 1); i++) around->near[i].to = -1;
  for (const struct edge *edge = circuit->edges; edge < circuit->edges + circuit->edge_count; edge++)
    for (int end = 0; end < 2; end++) {
      int from = edge->ends[end], to = edge->ends[!end];
      if (around->lengths) around->lengths[from * nodes + to] = edge->length;
      if (!circuit_compels(circuit, from, to))
        keep_if_near(around->near + from * (NEAR + 1), (struct arc){to, edge->length});
    }
  return true;
}

void neighbourhood_destroy(struct neighbourhood *around) {
  adjacency_destroy(&around->adjacency);
  memory_free(around->lengths);
  memory_free(around->near);
}

struct ring {
  const struct neighbourhood *around;
  int nodes;
  int *order, *places;
  int *waiting, *is_waiting, waiting_count; // the nodes whose edges may be worth exchanging
  bool backwards;                           // which way the current exchange reads the order
  __int128 gain;                            // since the last kick
};

static inline int64_t length(const struct ring *ring, int a, int b) {
  const struct neighbourhood *around = ring->around;
  if (around->lengths) return around->lengths[(size_t)a * ring->nodes + b];
  for (size_t at = around->adjacency.first[a]; at < around->adjacency.first[a + 1]; at++)
    if (around->adjacency.links[at].to == b)
      return around->circuit->edges[around->adjacency.links[at].edge].length;
  return around->circuit->too_long;
}

static inline int wrap(const struct ring *ring, int place) {
  return place < 0 ? place + ring->nodes : place >= ring->nodes ? place - ring->nodes : place;
}

static inline int beside(const struct ring *ring, int node, bool after) {
  return ring->order[wrap(ring, ring->places[node] + (after != ring->backwards ? 1 : -1))];
}

static inline bool between(const struct ring *ring, int first, int node, int last) {
  int sign = ring->backwards ? -1 : 1, start = ring->places[first];
  return wrap(ring, sign * (ring->places[node] - start)) <= wrap(ring, sign * (ring->places[last] - start));
}

static inline void put(struct ring *ring, int place, int node) {
  ring->order[place] = node;
  ring->places[node] = place;
}

static void wake(struct ring *ring, int node) {
  if (!ring->is_waiting[node]) ring->waiting[ring->waiting_count++] = node;
  ring->is_waiting[node] = true;
}

// Turns "before, first ... last" into "before, last ... first", by reversing that or else all the rest.
static void flip(struct ring *ring, int before, int first, int last) {
  bool rising = ring->places[first] == wrap(ring, ring->places[before] + 1);
  int left = ring->places[rising ? first : last],
      count = wrap(ring, ring->places[rising ? last : first] - left) + 1;
  if (2 * count > ring->nodes) left = wrap(ring, left + count), count = ring->nodes - count;
  for (int i = 0; i < count / 2; i++) {
    int low = wrap(ring, left + i), high = wrap(ring, left + count - 1 - i), node = ring->order[low];
    put(ring, low, ring->order[high]);
    put(ring, high, node);
  }
}

// In an exchange the edges t0-t1, t2-t3 and t4-t5 go, and t1-t2, t3-t4 and t5-t0 come.
static void exchange_three(struct ring *ring, const int t[6], bool t3_after, bool t5_after) {
  if (!t3_after) {
    flip(ring, t[0], t[1], t[3]);
    flip(ring, t[0], t[3], t[5]);
  } else if (!t5_after) {
    flip(ring, t[0], t[1], t[5]);
    flip(ring, t[1], t[4], t[2]);
  } else {
    flip(ring, t[0], t[1], t[2]);
    flip(ring, t[0], t[2], t[5]);
    flip(ring, t[2], t[4], t[1]);
  }
}

static bool accept(struct ring *ring, const int *touched, int count, __int128 gain) {
  ring->gain += gain;
  for (int i = 0; i < count; i++) wake(ring, touched[i]);
  return true;
}

static bool try_third_edge(struct ring *ring, int t[6], bool t3_after, __int128 gain) {
  for (const struct arc *arc = ring->around->near + t[3] * (NEAR + 1); arc->to >= 0 && arc->distance < gain;
       arc++) {
    t[4] = arc->to;
    bool inside = between(ring, t[1], t[4], t[2]);
    if (t[4] == t[2] || t[4] == t[0] || (t3_after && !inside)) continue;
    for (int t5_after = inside; t5_after >= (inside && !t3_after); t5_after--) {
      t[5] = beside(ring, t[4], t5_after);
      if (t[5] == t[3] || t[5] == t[0] || circuit_compels(ring->around->circuit, t[4], t[5])) continue;
      __int128 total = gain - arc->distance + length(ring, t[4], t[5]) - length(ring, t[5], t[0]);
      if (total <= 0) continue;
      exchange_three(ring, t, t3_after, t5_after);
      return accept(ring, t, 6, total);
    }
  }
  return false;
}

static bool try_exchange(struct ring *ring, int node) {
  const struct circuit *circuit = ring->around->circuit;
  int t[6] = {node, beside(ring, node, true)};
  if (circuit_compels(circuit, t[0], t[1])) return false;
  const int64_t freed = length(ring, t[0], t[1]);
  for (const struct arc *arc = ring->around->near + t[1] * (NEAR + 1); arc->to >= 0 && arc->distance < freed;
       arc++) {
    t[2] = arc->to;
    if (t[2] == beside(ring, t[1], true)) continue;
    for (int t3_after = 0; t3_after < 2; t3_after++) {
      t[3] = beside(ring, t[2], t3_after);
      if (circuit_compels(circuit, t[2], t[3])) continue;
      __int128 gain = (__int128)freed - arc->distance + length(ring, t[2], t[3]);
      int64_t closing = t3_after ? 0 : length(ring, t[3], t[0]);
      if (!t3_after && gain > closing) {
        flip(ring, t[0], t[1], t[3]);
        return accept(ring, t, 4, gain - closing);
      }
      if (try_third_edge(ring, t, t3_after, gain)) return true;
    }
  }
  return false;
}

static void descend(struct ring *ring) {
  while (ring->waiting_count && !stop_requested()) {
    int node = ring->waiting[--ring->waiting_count];
    ring->is_waiting[node] = false;
    for (int side = 0; side < 2; side++) {
      ring->backwards = side;
      if (try_exchange(ring, node)) break;
    }
  }
}

static int64_t length_before(struct ring *ring, int place) {
  int a = ring->order[wrap(ring, place - 1)], b = ring->order[wrap(ring, place)];
  wake(ring, a);
  wake(ring, b);
  return length(ring, a, b);
}

// Puts three short adjoining segments in the opposite order, each still read the same way.
static void kick(struct ring *ring, uint64_t *seed) {
  const int shift = ring->around->circuit->doubled,
            longest = MIN(KICK_SEGMENT, ((ring->nodes >> shift) - 1) / 3);
  int start = (int)random_below(seed, ring->nodes), cuts[4] = {0}, saved[6 * KICK_SEGMENT];
  if (circuit_compels(ring->around->circuit, ring->order[wrap(ring, start - 1)], ring->order[start]))
    start = wrap(ring, start + 1);
  for (int i = 1; i < 4; i++) cuts[i] = cuts[i - 1] + ((1 + (int)random_below(seed, longest)) << shift);
  for (int i = 0; i < 4; i++) ring->gain += length_before(ring, start + cuts[i]);
  for (int i = 0; i < cuts[3]; i++) saved[i] = ring->order[wrap(ring, start + i)];
  for (int segment = 2, place = start; segment >= 0; segment--)
    for (int i = cuts[segment]; i < cuts[segment + 1]; i++) put(ring, wrap(ring, place++), saved[i]);
  for (int i = 0; i < 4; i++) ring->gain -= length_before(ring, start + cuts[3] - cuts[i]);
}

// The nearest node that is not yet in the ring, or failing that `*spare`, the first such.
static int nearest_outside(const struct ring *ring, int node, int *spare) {
  const struct circuit *circuit = ring->around->circuit;
  const struct adjacency *adjacency = &ring->around->adjacency;
  if (circuit->doubled && !ring->is_waiting[node ^ 1]) return node ^ 1;
  while (ring->is_waiting[*spare]) ++*spare;
  struct arc best = {*spare, INT64_MAX};
  for (size_t at = adjacency->first[node]; at < adjacency->first[node + 1]; at++) {
    struct arc arc = {adjacency->links[at].to, circuit->edges[adjacency->links[at].edge].length};
    if (!ring->is_waiting[arc.to] && arc.distance < best.distance) best = arc;
  }
  return best.to;
}

static void start_ring(struct ring *ring, uint64_t *seed) {
  int node = (int)random_below(seed, ring->nodes) & ~1, spare = 0;
  for (int place = 0; place < ring->nodes; place++) {
    if (place) node = nearest_outside(ring, node, &spare);
    put(ring, place, node);
    wake(ring, node);
  }
}

static int64_t ring_length(const struct ring *ring) {
  const int64_t too_long = ring->around->circuit->too_long;
  int64_t total = 0;
  for (int place = 0; place < ring->nodes; place++) {
    int64_t step = length(ring, ring->order[place], ring->order[wrap(ring, place + 1)]);
    if (step >= too_long - total) return too_long;
    total += step;
  }
  return total;
}

int64_t three_opt_search(const struct neighbourhood *around, uint64_t seed, int kicks, int *cycle) {
  const int nodes = around->circuit->nodes;
  int *block = nodes >= 3 ? memory_array(6 * (size_t)nodes, sizeof *block) : NULL;
  if (!block) return around->circuit->too_long;
  struct ring ring = {around, nodes, block, block + nodes, block + 2 * nodes, block + 3 * nodes};
  int *kept = block + 4 * nodes; // order and places
  const size_t bytes = 2 * sizeof *block * nodes;
  start_ring(&ring, &seed);
  descend(&ring);
  memcpy(kept, block, bytes);
  for (int i = 0; i < kicks && nodes >> around->circuit->doubled > 3 && !stop_requested(); i++) {
    ring.gain = 0;
    kick(&ring, &seed);
    descend(&ring);
    memcpy(ring.gain >= 0 ? kept : block, ring.gain >= 0 ? block : kept, bytes);
  }
  memcpy(cycle, ring.order, nodes * sizeof *cycle);
  int64_t total = ring_length(&ring);
  memory_free(block);
  return total;
}
