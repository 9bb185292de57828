"""Where the program and its data are, in a checkout or installed, and how to ask the program something."""
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).resolve().parents[1]
BENCH = SCRIPTS.parent / 'bench'

Record = dict[str, Any]


class Refusal(Exception):
    """Bad input or usage: exit code 2."""


class Failure(Exception):
    """The system let us down: exit code 4."""


class Interrupted(BaseException):
    """Carries the signal's number."""


def usable_memory() -> int:
    """The machine's memory, or the limit of the container or batch job if that is less."""
    physical = os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE')
    return int(min(physical, float(os.environ.get('SEARCHBENCH_CGROUP_BYTES', 'inf'))))


def program() -> Path:
    if 'SEARCHBENCH_PROGRAM' not in os.environ:
        raise Refusal('run this as: searchbench bench')
    return Path(os.environ['SEARCHBENCH_PROGRAM'])


def companion(name: str) -> Path:
    """A file that is built with the program: beside it in a build folder, else under libexec."""
    installed = program().parent.parent / 'libexec/searchbench' / name
    return installed if installed.exists() else program().parent / name


def require(*tools: str) -> None:
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing:
        packages = ' '.join(missing).replace('gnuplot', 'gnuplot-nox')
        raise Failure(
            f'{" and ".join(missing)} must be installed. On Debian: sudo apt-get install {packages}'
        )


def ask(*arguments: str) -> str:
    """The program's output for an untimed question. What it refuses, we refuse in its words."""
    done = subprocess.run([str(program()), *arguments], capture_output=True, text=True, errors='replace')
    if done.returncode not in (0, 1, 3):
        reasons = [line.removeprefix('searchbench: ') for line in done.stderr.splitlines()]
        raise (Refusal if done.returncode == 2 else Failure)('\n'.join(reasons) or f'{arguments[0]} crashed')
    return done.stdout


def ask_records(command: str, *arguments: str) -> list[Record]:
    return [json.loads(line) for line in ask(command, '--json', '--quiet', *arguments).splitlines()]
