#include "graphs/read.h"

#include "base/memory.h"
#include "base/stop.h"
#include "graphs/formats/formats.h"

#include <string.h>

bool graph_follows(const struct text *text) { return text->next[strspn(text->next, " \t\r\n")]; }

static enum graph_format recognise(struct source *source) {
  if (looks_like_tsplib(source)) return FORMAT_TSPLIB;
  if (looks_like_dimacs(source)) return FORMAT_DIMACS;
  return looks_like_named_matrix(source) ? FORMAT_MATRIX : FORMAT_ROWS;
}

static enum status read_draft(struct source *source, int *format) {
  if (!memory_ensure(&source->draft.arcs, &source->draft.arc_capacity, 1, sizeof(struct input_arc)))
    return source_no_memory(source);
  if (!*format && looks_like_graph6(source->text->next)) *format = FORMAT_GRAPH6;
  if (*format == FORMAT_GRAPH6) return read_graph6(source);
  TRY(source_cut_lines(source));
  if (!*format) *format = recognise(source);
  if (*format != FORMAT_TSPLIB && *format != FORMAT_DIMACS) TRY(source_check_quotes(source));
  switch (*format) {
  case FORMAT_TSPLIB: return read_tsplib(source);
  case FORMAT_DIMACS: return read_dimacs(source);
  case FORMAT_EDGES: return read_edges(source);
  case FORMAT_MATRIX: return read_matrix(source);
  default: return read_rows(source);
  }
}

enum status graph_read(struct text *text, struct graph_reading *reading, struct graph *graph,
                       struct error *error) {
  struct source source = {.text = text, .reading = *reading, .error = error, .separators = " \t"};
  *graph = (struct graph){0};
  long lines_before = text->line;
  enum status status = read_draft(&source, &reading->format);
  if (source_poll(&source)) status = stop_status(); // a pass that was cut short may have seen a false fault
  if (!status) status = draft_finish(&source, graph);
  if (text->line == lines_before || reading->format != FORMAT_GRAPH6) text->next += strlen(text->next);
  draft_free(&source.draft);
  memory_free(source.lines);
  return status;
}
