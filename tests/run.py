"""Runs the unit tests and the command-line tests against one build, and prints 'N passed, N failed'.

Usage: run.py BUILD [WORD...]    WORDs pick test files by a part of their path, such as 'unit' or 'solve'
"""
import os
import re
import subprocess
import sys
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parent
TIME_LIMIT = 400


def run_file(source, build):
    """Returns the numbers of tests that passed and that failed. A crash counts as one failure."""
    is_c = source.suffix == '.c'
    command = (
        [build / 'tests/unit' / source.stem]
        if is_c
        else [sys.executable, '-m', 'unittest', '-v', source.stem]
    )
    start = time.monotonic()
    done = subprocess.run(
        ['timeout', str(TIME_LIMIT), *command],
        cwd=TESTS.parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors='replace',
        env=dict(
            os.environ,
            SEARCHBENCH=str(build / 'searchbench'),
            PYTHONPATH=str(source.parent),
            PYTHONDONTWRITEBYTECODE='1',
        ),
    )
    passed = len(re.findall(r'^\[ +OK \]' if is_c else r'\bok$', done.stdout, re.MULTILINE))
    failed = len(re.findall(r'^\[ +LINE +\]' if is_c else r'^(?:FAIL|ERROR):', done.stdout, re.MULTILINE))
    if done.returncode:
        failed = max(failed, 1)
        print(done.stdout)
    seconds = time.monotonic() - start
    verdict = 'FAIL' if failed else 'ok'
    print(f'{verdict:4} {source.relative_to(TESTS)} ({passed} in {seconds:.1f} s)', flush=True)
    return passed, failed


def main():
    build, words = Path(sys.argv[1]).resolve(), sys.argv[2:]
    sources = sorted(TESTS.glob('unit/test_*.c')) + sorted(TESTS.glob('*/test_*.py'))
    results = [
        run_file(source, build)
        for source in sources
        if not words or any(word in str(source.relative_to(TESTS)) for word in words)
    ]
    passed, failed = sum(result[0] for result in results), sum(result[1] for result in results)
    print(f'{passed} passed, {failed} failed')
    return 1 if failed or not passed else 0


if __name__ == '__main__':
    sys.exit(main())
