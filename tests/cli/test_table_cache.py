"""The pdb command, and what can go wrong in the cache."""
import fcntl
import resource
import shutil
import time

from harness import CASES, ROOT, ProgramTest

TABLES = ('--size', '3x3', '--heuristic', 'pdb:1,2,3,4/5,6,7,8')
SOLVE = ('solve', CASES / 'boards/needs-reopening.txt', *TABLES)


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


class Cache(ProgramTest):
    def contents(self):
        return {path.name: path.read_bytes() for path in sorted(self.cache.iterdir())}

    def build(self, *arguments):
        self.run_program('pdb', 'build', *TABLES, *arguments)
        return self.contents()

    def solve(self, **options):
        done = self.run_program(*SOLVE, **options)
        self.assertIn('Solved in 19 moves', done.stdout)
        return done.stderr

    def test_build_list_info_verify_remove(self):
        names = list(self.build())
        self.assertEqual(
            [record['file'] for record in self.records('pdb', 'list')],
            [str(self.cache / name) for name in names],
        )
        self.assertEqual(
            {record['encoding'] for record in self.records('pdb', 'info', *TABLES)}, {'zero-aware-1bit'}
        )
        self.assertEqual(self.run_program('pdb', 'verify').stdout.count('is right'), len(names))
        self.run_program('pdb', 'remove', code=2)
        self.run_program('pdb', 'remove', self.write('notes'), code=2)
        self.run_program('pdb', 'remove', self.cache / names[0])
        self.assertEqual(list(self.contents()), names[1:])
        self.run_program('pdb', 'remove', '--all')
        self.assertEqual(self.contents(), {})

    def test_the_builders_write_equal_files(self):
        by_bitset = self.build('--threads', 1)
        shutil.rmtree(self.cache)
        self.assertEqual(self.build('--builder', 'table', '--threads', 5), by_bitset)

    def test_the_released_format_still_opens(self):
        shutil.copytree(ROOT / 'tests/samples/tables-v1', self.cache)
        before = self.contents()
        self.assertEqual(self.solve(), '')
        self.run_program('pdb', 'verify', *TABLES)
        self.assertEqual(self.contents(), before)

    def test_damage_is_noticed_and_repaired(self):
        good = self.build()
        (name, whole), (_, other) = good.items()
        for cause, damaged in (
            ('cut short', whole[:-1]),
            ('cut short', b''),
            ('too long', whole + b'0'),
            ('checksum', whole[:99] + bytes([whole[99] ^ 1]) + whole[100:]),
            ('another pattern', other),
            ('version 2', whole[:8] + b'\2' + whole[9:]),
            ('not a searchbench table', b'x' * 99),
        ):
            with self.subTest(cause):
                (self.cache / name).write_bytes(damaged)
                if cause != 'another pattern':
                    self.assertIn(cause, self.run_program('pdb', 'verify', code=1).stdout)
                self.assertRegex(self.solve(), f'{cause}.*rebuilding')
                self.assertEqual(self.contents(), good)

    def test_a_full_disk_leaves_nothing(self):
        self.assertEqual(self.solve(preexec_fn=small_disk).count('keeping them in memory'), 1)
        self.run_program('pdb', 'build', *TABLES, preexec_fn=small_disk, code=4)
        self.assertEqual(self.contents(), {})

    def test_without_a_usable_folder_it_warns_once(self):
        for cache in (self.write('a file') / 'below', ''):
            env = {'SEARCHBENCH_CACHE': str(cache), 'HOME': '', 'XDG_CACHE_HOME': ''}
            self.assertEqual(self.solve(env=env).count('keeping them in memory'), 1)

    def test_a_killed_builder_leaves_no_table_and_is_cleaned_up_after(self):
        builder = self.start_program('pdb', 'build', '--heuristic', 'pdb:7-8')
        while not list(self.cache.glob('*.tmp')) and builder.poll() is None:
            time.sleep(0.01)
        builder.kill()
        builder.wait()
        self.assertEqual([name[-4:] for name in self.contents()], ['.tmp'])
        self.assertEqual([name[-4:] for name in self.build()], ['.pdb', '.pdb'])

    def test_a_second_process_waits_and_reuses(self):
        name, whole = next(iter(self.build().items()))
        table, temporary = self.cache / name, self.cache / f'{name}.tmp'
        table.unlink()
        with open(temporary, 'wb') as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            second = self.start_program(*SOLVE)
            self.assertIn('waiting for another process', second.stderr.readline())
            file.write(whole)
            file.flush()
            temporary.rename(table)
            inode = table.stat().st_ino
        self.assertIn('Solved in 19 moves', second.communicate()[0])
        self.assertEqual(table.stat().st_ino, inode)
