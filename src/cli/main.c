#include "cli/command.h"
#include "cli/output.h"
#include "cli/record.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#define COMMAND(name) extern const struct command name##_command;
#include "cli/commands.def"
#undef COMMAND

static const struct command *const COMMANDS[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL,
};

static void print_overview(FILE *to) {
  fputs("Usage: searchbench COMMAND [OPTION...] [FILE...]\n\n"
        "Solves sliding-tile puzzles and graph tours to proven optimality.\n\nCommands:\n",
        to);
  for (const struct command *const *command = COMMANDS; *command; command++)
    fprintf(to, "  %-11s%.*s\n", (*command)->name, (int)strcspn((*command)->summary, "\n"),
            (*command)->summary);
  fputs("\nExamples:\n  searchbench generate --size 4x4 --seed 1 | searchbench solve -\n"
        "  searchbench solve --help\n  searchbench --version\n",
        to);
}

static int dispatch(int count, char **arguments) {
  if (count < 2) return print_overview(stderr), exit_code(STATUS_INVALID);
  const char *name = arguments[1];
  if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) return print_overview(stdout), 0;
  if (strcmp(name, "--version") == 0) return puts("searchbench " VERSION), 0;
  for (const struct command *const *command = COMMANDS; *command; command++)
    if (strcmp(name, (*command)->name) == 0) return command_main(*command, count - 1, arguments + 1);
  return usage_failure("%s is not a command; see searchbench --help", name);
}

int main(int count, char **arguments) {
  signal(SIGPIPE, SIG_DFL); // a closed pipe ends us at once and quietly, whatever the parent had set
  signal(SIGXFSZ, SIG_IGN); // a file-size limit is a write error like a full disk
  int code = dispatch(count, arguments);
  output_clear_progress();
  output_flush();
  return code;
}
