// Any bytes as a table's file are refused, or are that table exactly.
#include "base/machine.h"
#include "base/memory.h"
#include "tiles/pdb/verify.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  int file = memfd_create("table", 0);
  if (file < 0 || write(file, data, size) != (ssize_t)size) abort();
  char path[32];
  struct error error;
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  threads_use(1);
  enum status status = pdb_verify_file(path, &error);
  // A mutation cannot forge the checksum, so wrong distances mean that something got past it.
  if ((status && status != STATUS_INVALID) || (status && strstr(error.message, "distances")) || memory_used())
    abort();
  close(file);
  return 0;
}
