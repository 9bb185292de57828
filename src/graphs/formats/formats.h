// One reader for each format. A reader fills the source's draft.
#pragma once

#include "graphs/formats/source.h"

bool looks_like_tsplib(const struct source *source);

enum status read_rows(struct source *source);
enum status read_tsplib(struct source *source);
