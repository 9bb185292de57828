// A program is a list of commands.
#pragma once

#include "cli/command.h"

struct program {
  const char *name, *summary, *examples;
  const struct command *const *commands; // ends with NULL
};

// Runs the command that the arguments name, and returns the exit code.
int program_main(const struct program *program, int count, char **arguments);
