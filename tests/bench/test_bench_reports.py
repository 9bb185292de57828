"""What is made of stored results: the format's sample, the write-up's claims, compare, and users' names."""
import csv
import json
import shutil
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from benching import PROGRAM, SAMPLE, BenchTest, make

HOSTILE = ['`touch made`', '$(touch made)', '=1+1', '<script>&', 'a_b^c{d}', '"\'\\ @x|é']


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ''
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


class Stored(BenchTest):
    def sample(self, label, change=lambda run: run, **setup):
        shutil.copytree(SAMPLE, self.result('', label))
        runs, head = self.runs(label), self.head(label)
        self.result('runs.jsonl', label).write_text(''.join(json.dumps(change(run)) + '\n' for run in runs))
        self.result('run.json', label).write_text(json.dumps(head | {'setup': head['setup'] | setup}))

    def test_the_sample_of_format_1_opens(self):
        self.sample('reference', lambda run: run | {'of a later version': 1})
        self.bench('writeup')
        report = self.result('report.md', 'reference').read_text()
        self.assertIn('10 gave the known answer and 2 hit a limit', report)
        self.assertIn('memory limit', self.chart('strategies-time', 'reference'))

    def test_later_and_damaged_results_are_refused(self):
        self.sample('local', lambda run: run | {'seconds': 'soon'})
        self.assertIn('runs.jsonl:1 is damaged: seconds', self.bench('plots', code=2).stderr)
        self.result('run.json').write_text(json.dumps(self.head() | {'format': 2}))
        self.assertIn('is in format 2', self.bench('plots', code=2).stderr)

    def test_faster_and_slower_follow_the_results(self):
        for label, seconds, claim in (('one', 4, '4× slower than'), ('two', 0.5, '2× faster than')):
            self.sample(label, lambda run: run | {'seconds': seconds if run.get('algo') == 'astar' else 1})
            self.bench('writeup', '--label', label)
            text = Page(self.result('report.html', label)).text
            self.assertRegex(
                text,
                rf'(?<!D)A\*, manhattan solved 4 of 4, [^*]* It was {claim} IDA\*, manhattan',
            )

    def test_compare(self):
        def slower(run):
            return run | {'seconds': 3 * run['seconds']} if run.get('algo') == 'astar' else run

        def changed(run):
            return run | {'answer': '6', 'complete_generated': 1} if run['instance'] == 'ladder:16a' else run

        self.sample('a')
        self.sample('b', slower, cpu='Z80')
        self.sample('c', changed)
        same = self.bench('compare', 'a', SAMPLE).stdout
        self.assertNotRegex(same, 'Warning|faster|slower')
        self.assertIn('Changed node counts: none', same)
        output = self.bench('compare', 'a', 'b').stdout
        self.assertRegex(output, r'set-ups differ.\s+- CPU: .* in A, Z80 in B')
        self.assertRegex(output, r': A\*, manhattan +B is slower .* 3 +3 to 3\n')
        output = self.bench('compare', 'a', 'c', code=1).stdout
        self.assertRegex(output, r'Changed answers: 3[^$]*16 in A, 6 in B[^$]*Changed node counts: 1')


class Names(BenchTest):
    def test_names_stay_text(self):
        folder, label = self.folder / "in `put' $x", '`touch made` $(touch made) "<_>'
        folder.mkdir()
        for name in HOSTILE:
            (folder / name).write_text('1 2 3 0 8 6 4 5 7\n')
        text = ' '.join(HOSTILE)
        suite = self.suite(
            f'[a]\ntitle = {text}\naxis = {text}\n'
            'instances = given\ncharts = time whole\nrivals = yes\nrepeat = 1\n'
        )
        build, rival = Path(PROGRAM).parent, '`>made`_<b>'
        done = make(
            *('bench', '-o', 'bench-ready', f'BUILD={build}', f'OUT={self.folder}', f'LABEL={label}'),
            *(f'SUITE={suite}', f'INSTANCES={folder}', f'SOLVER={rival}=echo {{board}} ";" touch made'),
            SEARCHBENCH_CACHE=str(self.cache),
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual([*self.folder.rglob('made'), *build.glob('source/made')], [])

        shown = [
            ''.join(each.itertext()).strip()
            for each in ElementTree.fromstring(self.chart('a-time', label)).findall('.//{*}text')
        ]
        self.assertEqual(shown.count(text), 2)
        self.assertIn(rival, shown)
        page = Page(self.result('report.html', label))
        self.assertFalse(page.tags & {'script', 'b', '_'})
        for name in (*HOSTILE, label, rival):
            self.assertIn(name, page.text)
        markdown = self.result('report.md', label).read_text()
        self.assertNotRegex(markdown, r'<script|<b>|(?<!\\)`touch|a_b')
        with open(self.result('runs.csv', label), newline='') as file:
            cells = {row['instance'] for row in csv.DictReader(file)}
        self.assertEqual(cells, {"'=1+1", *HOSTILE} - {'=1+1'})
