"""What the command-line tests share: running the program with a private cache, and the known answers."""
import csv
import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / 'bench/cases'
PUBLISHED = ROOT / 'bench/published'
PROGRAM = os.environ.get('SEARCHBENCH', str(ROOT / 'build/searchbench'))
# A folder of other people's instances with an answers.tsv; the checks on it are skipped without one.
OUTSIDE = Path(os.environ['SEARCHBENCH_OUTSIDE']) if os.environ.get('SEARCHBENCH_OUTSIDE') else None


def read_table(path):
    with open(path, newline='') as file:
        return list(csv.DictReader(file, delimiter='\t'))


def known_answers(folder, command):
    """Yields (file, arguments, answer) for the rows of folder/answers.tsv that run the given command."""
    for row in read_table(folder / 'answers.tsv'):
        arguments = shlex.split(row['command'])
        if arguments[0] == command:
            yield folder / row['file'], arguments, row['answer']


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.cache = self.folder / 'cache'
        self.env = dict(os.environ, SEARCHBENCH_CACHE=str(self.cache))

    def write(self, content, name='input.txt'):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run_program(self, *arguments, stdin='', code=0, env=None, **options):
        """Runs searchbench and checks its exit code, unless that is None."""
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            errors='replace',
            env={**self.env, **(env or {})},
            timeout=120,
            **options
        )
        if code is not None:
            self.assertEqual(done.returncode, code, done.stderr)
        return done

    def records(self, *arguments, **options):
        return [
            json.loads(line) for line in self.run_program(*arguments, '--json', **options).stdout.splitlines()
        ]

    def record(self, *arguments, **options):
        (only,) = self.records(*arguments, **options)
        return only

    def start_program(self, *arguments, **options):
        options = {
            'stdout': subprocess.PIPE,
            'stderr': subprocess.PIPE,
            'text': True,
            'env': self.env,
            **options,
        }
        process = self.enterContext(subprocess.Popen([PROGRAM, *map(str, arguments)], **options))
        self.addCleanup(process.kill)
        return process
