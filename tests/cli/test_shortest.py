"""`--shortest` through every node, on published instances and at its limits."""
import json
import signal
import time
import unittest

from harness import OUTSIDE, ProgramTest, known_answers

SLOW = {'p43', 'pr76', 'si175', 'dsj1000', 'ftv64', 'ftv70', 'kroA100'}


class ShortestTest(ProgramTest):
    def stops(self, *options):
        return self.write(self.run_program('stops', *options).stdout)

    def assert_tour(self, record):
        self.assertEqual(len(set(record['route'][1:])), record['nodes'])
        self.assertLessEqual(record['lower_bound'], record['distance'])

    @unittest.skipUnless(OUTSIDE, 'needs SEARCHBENCH_OUTSIDE')
    def test_published_optima(self):
        for path, arguments, answer in known_answers(OUTSIDE, 'cycles'):
            if '--shortest' not in arguments or path.stem == 'dsj1000':
                continue
            with self.subTest(path=path.name):
                limit = ['--timeout', 0.3] if path.stem in SLOW else []
                record = self.record(*arguments, path, *limit, code=None if limit else 0)
                self.assert_tour(record)
                self.assertTrue(record['lower_bound'] <= int(answer) <= record['distance'])
                self.assertEqual(record['status'] == 'solved', record['lower_bound'] == record['distance'])

    def test_sparse_graphs_that_defeat_the_local_search(self):
        # The generalised Petersen graph GP(n, 2) has three cycles if n is 3 mod 6, and none if it is 5.
        for n, code in (33, 0), (35, 1):
            edges = [
                edge for i in range(n) for edge in [(i, (i + 1) % n), (i, n + i), (n + i, n + (i + 2) % n)]
            ]
            path = self.write(f'p edge {2 * n} {3 * n}\n' + ''.join(f'e {a + 1} {b + 1}\n' for a, b in edges))
            record = self.record('cycles', path, '--shortest', code=code)
            self.assertEqual((record.get('distance'), record['expanded']), (None if code else 2 * n, 1))

    def test_thread_counts_agree(self):
        tour = ['cycles', self.stops('--count', 45, '--asymmetry', 30), '--shortest', '--threads']
        one, many = self.record(*tour, 1), self.record(*tour, 256)
        limited = self.record(*tour, 256, env={'OMP_THREAD_LIMIT': '1'})
        self.assertEqual([record['threads'] for record in (one, many, limited)], [1, 256, 1])
        self.assertEqual({many['distance'], limited['distance']}, {one['distance']})

    def test_limits_keep_the_best_tour_and_the_bound(self):
        tour = ['cycles', self.stops('--count', 300, '--asymmetry', 30, '--decimals', 2), '--shortest']
        process = self.start_program(*tour, '--json')
        time.sleep(1)
        process.send_signal(signal.SIGTERM)
        interrupted = json.loads(process.communicate(timeout=20)[0])
        self.assertEqual((process.returncode, interrupted['status']), (143, 'interrupted'))
        timed = self.record(*tour, '--timeout', 1, code=3)
        self.assertEqual(timed['status'], 'time-limit')
        for record in interrupted, timed:
            self.assert_tour(record)
            self.assertGreater(record['lower_bound'], 0)


if __name__ == '__main__':
    unittest.main()
