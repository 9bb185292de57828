"""Writes the man page or the bash completion from the program's own --help, so that neither goes stale.

Usage: manual.py man|completion PROGRAM
"""
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

CHOICES = re.compile(r'[a-z][\w-]*(?:\|[\w-]+)+')
ENVIRONMENT = {
    'SEARCHBENCH_CACHE': 'Holds tables. Default: $XDG_CACHE_HOME/searchbench, else ~/.cache/searchbench.',
    'SEARCHBENCH_ISA': 'portable, avx2 or avx512 forces a code path. Default: the best that the CPU has.',
    'OMP_NUM_THREADS': 'Lowers the default of --threads.',
}
EXIT_STATUS = {
    '0': 'Solved, or with --weight, approximate.',
    '1': 'Proven that there is no solution; or what was checked is wrong.',
    '2': 'Bad input or usage.',
    '3': 'Stopped at a limit on memory, time or bound.',
    '4': 'A failure of the system, such as a write that fails.',
    '128 + N': 'Interrupted by signal N.',
}


@dataclass
class Command:
    name: str
    usage: str
    summary: str
    options: list[tuple[str, str, str]]  # name, value, meaning
    examples: list[str]


def output(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def read_command(program: str, name: str) -> Command:
    head, _, rest = output(program, name, '--help').partition('\n\nOptions:\n')
    options, _, examples = rest.partition('\n\nExamples:\n')
    usage, _, summary = head.partition('\n\n')
    # A meaning starts in column 26, of the option's own line or of the next.
    entries = [
        entry.split('\n') if '\n' in entry else [entry[:26], entry[26:]]
        for entry in re.split(r'\n(?=  --)', options)
    ]
    parts = [(first.strip().partition(' '), ' '.join(more).strip()) for first, *more in entries]
    return Command(
        name,
        usage.removeprefix('Usage: ').strip(),
        summary,
        [(option, value, meaning) for (option, _, value), meaning in parts],
        [line.strip() for line in examples.splitlines()],
    )


def read_commands(program: str) -> list[Command]:
    listing = output(program, '--help').partition('Commands:\n')[2].partition('\n\n')[0]
    return [read_command(program, line.split()[0]) for line in listing.splitlines()]


def roff(text: str) -> str:
    for plain, escaped in (
        ('\\', r'\e'),
        ('-', r'\-'),
        ("'", r'\(aq'),
        ('`', r'\(ga'),
        ('~', r'\(ti'),
        ('|', r'|\:'),
    ):
        text = text.replace(plain, escaped)
    return re.sub(r'^\.', r'\\&.', text, flags=re.MULTILINE)


def terms(entries: dict[str, str]) -> list[str]:
    return [
        line for term, meaning in entries.items() for line in ('.TP', rf'\fB{roff(term)}\fR', roff(meaning))
    ]


def man_page(program: str) -> str:
    version = output(program, '--version').strip()
    purpose = output(program, '--help').split('\n\n')[1]
    lines = [
        f'.TH SEARCHBENCH 1 "" "{version}" "User Commands"',
        '.nh',
        '.ad l',
        '.SH NAME',
        r'searchbench \- exact search for sliding-tile puzzles and graph tours, with a benchmark suite',
        '.SH SYNOPSIS',
        r'\fBsearchbench\fR \fICOMMAND\fR [\fIOPTION\fR...] [\fIFILE\fR...]',
        '.SH DESCRIPTION',
        roff(purpose),
        roff('A FILE of - is standard input.'),
        '.SH COMMANDS',
    ]
    for command in read_commands(program):
        lines += [
            f'.SS {command.name}',
            rf'\fB{roff(command.usage)}\fR',
            '.PP',
            roff(command.summary).replace('\n', '\n.br\n'),
            *terms({f'{name} {value}'.strip(): meaning for name, value, meaning in command.options}),
            '.PP',
            'Examples:',
            '.RS 2',
            *(f'{roff(line)}\n.br' for line in command.examples),
            '.RE',
        ]
    return '\n'.join(
        [*lines, '.SH ENVIRONMENT', *terms(ENVIRONMENT), '.SH EXIT STATUS', *terms(EXIT_STATUS), '']
    )


def choices_in(text: str) -> str:
    found = CHOICES.search(text)
    return ' '.join(word for word in found[0].split('|') if word != 'FILE') if found else ''


def completion(program: str) -> str:
    commands = read_commands(program)
    heuristics = output(program, 'heuristic', 'list')
    names = ' '.join(
        [
            *re.findall(r'^[a-z-]+(?= |$)', heuristics, re.MULTILINE),
            *re.findall(r'pdb:[\w-]+-\d+', heuristics),
        ]
    )
    tables = {
        'options': {command.name: ' '.join(name for name, _, _ in command.options) for command in commands},
        'verbs': {command.name: choices_in(re.sub(r' \S+ \| ', '|', command.usage)) for command in commands},
        'values': {
            command.name + name: names if name == '--heuristic' else choices_in(value)
            for command in commands
            for name, value, _ in command.options
            if value
        },
    }
    text = (Path(__file__).parent / 'completion.bash').read_text()
    for table, entries in tables.items():
        filled = ''.join(f"    [{key}]='{words}'\n" for key, words in entries.items())
        text = text.replace(f'local -A {table}=()', f'local -A {table}=(\n{filled}  )')
    return text


if __name__ == '__main__':
    print({'man': man_page, 'completion': completion}[sys.argv[1]](sys.argv[2]), end='')
