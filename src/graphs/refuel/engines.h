// The searches behind refuel.h. Each takes an empty answer, and words no errors.
#pragma once

#include "graphs/refuel/tour.h"

enum status cheapest_tour(const struct trip *trip, struct trip_answer *answer);
enum status cheapest_simple_route(const struct trip *trip, struct trip_answer *answer);

// Along `roads`: the trip's, or some of them.
enum status cheapest_walk(const struct trip *trip, const struct graph *roads, struct trip_answer *answer);

// The exact part of cheapest_tour: STATUS_OK once the tour is settled.
enum status tour_prove(struct tour *tour);
