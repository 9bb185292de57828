// A collection: several partitions, of whose estimates the greatest counts.
#pragma once

#include "base/text.h"
#include "tiles/pdb/partition.h"

enum { MAX_PARTITIONS = 8 };

struct collection {
  int count;
  struct partition each[MAX_PARTITIONS];
};

// Reads the name of a collection that we ship ("small"), a file with a partition on each line ("@mine.txt"),
// or one partition.
enum status collection_parse(struct collection *collection, const struct puzzle *puzzle, const char *text,
                             struct error *error);

bool collection_is_shipped(const char *name);

// The lines of such a file.
enum status collection_read(struct collection *collection, const struct puzzle *puzzle, struct text *text,
                            struct error *error);
