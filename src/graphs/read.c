#include "graphs/read.h"

#include "base/memory.h"
#include "graphs/formats/formats.h"

#include <string.h>

bool graph_follows(const struct text *text) { return text->next[strspn(text->next, " \t\r\n")]; }

static enum graph_format recognise(const struct source *source) {
  if (looks_like_tsplib(source)) return FORMAT_TSPLIB;
  return FORMAT_ROWS;
}

static enum status read_lines(struct source *source, struct graph_reading *reading) {
  TRY(source_cut_lines(source));
  if (!reading->format) reading->format = recognise(source);
  switch (reading->format) {
  case FORMAT_TSPLIB: return read_tsplib(source);
  default: return read_rows(source);
  }
}

enum status graph_read(struct text *text, struct graph_reading *reading, struct graph *graph,
                       struct error *error) {
  struct source source = {.text = text, .reading = *reading, .error = error};
  *graph = (struct graph){0};
  enum status status = read_lines(&source, reading);
  if (!status) status = draft_finish(&source, graph);
  draft_free(&source.draft);
  memory_free(source.lines);
  return status;
}
