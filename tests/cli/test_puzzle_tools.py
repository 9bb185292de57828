"""generate, census and heuristic."""
import collections

from harness import PUBLISHED, ProgramTest, read_table


def published_layers(size):
    return [int(row['states']) for row in read_table(PUBLISHED / 'layers.tsv') if row['size'] == size]


class Generate(ProgramTest):
    def boards(self, *arguments):
        return self.run_program('generate', *arguments).stdout

    def test_a_seed_fixes_the_boards(self):
        runs = [self.boards('--size', '5x5', '--count', 3, '--seed', seed) for seed in (7, 7, 8)]
        self.assertEqual(runs[0], runs[1])
        self.assertNotEqual(runs[0], runs[2])

    def test_boards_are_uniform_among_the_solvable(self):
        counts = collections.Counter(
            self.boards('--size', '3x2', '--count', 72000, '--goal', 'spiral').splitlines()
        )
        self.assertEqual(len(counts), 360)
        self.assertLess(
            sum((count - 200) ** 2 / 200 for count in counts.values()), 450
        )  # chi-square, 359 degrees
        self.run_program('solve', '-', '--size', '3x2', '--goal', 'spiral', stdin='\n'.join(counts))

    def test_depth_is_the_optimum(self):
        for size, depth in (('2x2', 6), ('3x3', 0), ('3x3', 31), ('4x3', 40), ('4x4', 46), ('5x5', 35)):
            boards = self.boards('--size', size, '--depth', depth, '--count', 3)
            records = self.records(
                'solve', '-', '--size', size, '--heuristic', 'linear-conflict', stdin=boards
            )
            self.assertEqual([record['length'] for record in records], [depth] * 3)

    def test_an_impossible_depth_is_refused(self):
        for size, depth in (('3x3', 32), ('4x4', 81)):
            self.assertIn(
                f'more than {depth - 1}',
                self.run_program('generate', '--size', size, '--depth', depth, code=2).stderr,
            )


class Census(ProgramTest):
    def test_published_layers(self):
        self.assertEqual(self.record('census', '--size', '3x3')['layers'], published_layers('3x3'))
        self.assertEqual(
            self.record('census', '--size', '4x4', '--depth', 21)['layers'], published_layers('4x4')[:22]
        )

    def test_4x3_in_both_layouts(self):
        whole, start = self.record('census', '--size', '4x3'), self.record(
            'census', '--size', '4x3', '--depth', 20
        )
        self.assertEqual((sum(whole['layers']), len(whole['layers']) - 1), (239500800, 53))
        self.assertEqual((whole['layout'], start['layout']), ('bitset', 'table'))
        self.assertEqual(whole['layers'][:21], start['layers'])

    def test_the_layers_at_a_limit_are_complete(self):
        record = self.record('census', '--size', '4x4', '--memory', '32M', code=3)
        self.assertEqual(record['status'], 'memory-limit')
        self.assertGreater(len(record['layers']), 17)
        self.assertEqual(record['layers'], published_layers('4x4')[: len(record['layers'])])


class Heuristics(ProgramTest):
    def test_each_listed_one_passes_its_check(self):
        arguments = {'pdb': 'pdb:blocks-4', 'max': 'max:misplaced+pdb:1,2,3'}
        names = [
            arguments.get(record['name'], record['name']) for record in self.records('heuristic', 'list')
        ]
        self.assertLessEqual(
            {'zero', 'misplaced', 'manhattan', 'linear-conflict', 'walking-distance'}, set(names)
        )
        for name in names:
            for size, goal, exhaustive in (
                ('4x2', 'first', True),
                ('4x4', 'spiral', False),
                ('3x5', 'last', False),
            ):
                record = self.record(
                    'heuristic',
                    'check',
                    '--heuristic',
                    name,
                    '--size',
                    size,
                    '--goal',
                    goal,
                    '--samples',
                    1000,
                )
                self.assertEqual((record['exhaustive'], record['counterexamples']), (exhaustive, []))

    def test_linear_conflict_on_every_3x3_board(self):
        record = self.record('heuristic', 'check', '--heuristic', 'linear-conflict', '--size', '3x3')
        self.assertEqual((record['boards'], record['admissible']), (181440, True))

    def test_too_large_is_refused_with_its_size(self):
        for name, size, code in (
            ('walking-distance', '2x12', 2),
            ('pdb:blocks-13', '5x5', 2),
            ('pdb:blocks-8', '5x5', 3),
        ):
            done = self.run_program(
                'heuristic', 'check', '--heuristic', name, '--size', size, '--memory', '1G', code=code
            )
            self.assertRegex(done.stderr, r'needs (about|at least) [\d.]+ [GTPE]iB')
