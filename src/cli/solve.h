// The solve command, for searchbench-mpi to build on.
#pragma once

#include "cli/command.h"

extern const struct command solve_command;

// Set it before the command runs, to search on other ranks too.
extern const struct cluster *solve_cluster;
