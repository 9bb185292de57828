"""Every graph format, as people write it: the same graph comes out, or a message that names the cause."""
import re

from harness import CASES, ProgramTest

# The four stops of four.txt. Nodes count from 0 here, and from 1 in TSPLIB and DIMACS.
DISTANCES = [[0, 4, 5, 3], [4, 0, 3, 5], [5, 3, 0, 4], [3, 5, 4, 0]]
ROWS = (CASES / 'fuel/four.txt').read_text()
PAIRS = [(a, b) for a in range(4) for b in range(4) if a != b]
FOUR = {(a, b): str(DISTANCES[a][b]) for a, b in PAIRS}
MATRIX = '0 4 5 3\n4 0 3 5\n5 3 0 4\n3 5 4 0\n'
SHEET = 'Stop,Price,A,B,C,D\nA,3,0,4,5,3\nB,1,4,0,3,5\nC,,5,3,0,4\nD,5,3,5,4,0\n'
POINTS = (
    'TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n'
    '1 0 0\n2 4 0\n3 4 3\n4 0 3\nEOF\n'
)
EDGES = ''.join(f'{a} {b} {DISTANCES[a][b]}\n' for a, b in PAIRS if a < b)
DIMACS = 'p edge 4 6\n' + ''.join(f'e {a + 1} {b + 1} {DISTANCES[a][b]}\n' for a, b in PAIRS if a < b)
AS_EDGES, AS_MATRIX = ('--format', 'edges'), ('--format', 'matrix')


class GraphInputTest(ProgramTest):
    def arcs(self, content, *options):
        """What was read, from the drawing of it: each arc's distance, with the nodes counted from 0."""
        drawing = self.folder / 'graph.dot'
        self.run_program('cycles', self.write(content), '--first', '--dot', drawing, *options, code=None)
        text = drawing.read_text()
        drawing.unlink()
        nodes = re.findall(r'^  (\d+) \[', text, re.MULTILINE)
        arcs = {}
        for a, kind, b, distance in re.findall(r'(\d+) (--|->) (\d+) \[(?:label="(.*?)")?', text):
            arcs[nodes.index(a), nodes.index(b)] = distance or '1'
            if kind == '--':
                arcs[nodes.index(b), nodes.index(a)] = distance or '1'
        return arcs

    def expect_four(self, contents, *options):
        for content in contents:
            with self.subTest(content):
                self.assertEqual(self.arcs(content, *options), FOUR)

    def expect_refusals(self, cases, *options):
        for content, message in cases:
            with self.subTest(content):
                record = self.record('cycles', self.write(content), '--count', *options, code=2)
                self.assertRegex(record['error'], 'input.txt' + message)

    def test_any_format_with_any_line_ends(self):
        for content, options in [
            (ROWS, ()),
            (POINTS, ()),
            (DIMACS, ()),
            (SHEET, ()),
            (EDGES, AS_EDGES),
            (MATRIX, AS_MATRIX),
        ]:
            self.expect_four(
                [
                    content,
                    '\ufeff' + content.replace('\n', '\r\n'),
                    content.rstrip(),
                    content.replace('\n', ' \t\n'),
                    f'\n{content}\n\n',
                    f'My trip\n\n{content}',
                    f'# notes\n{content}# more\n',
                ],
                *options,
            )
            self.expect_refusals([(content.encode('utf-16'), ': not UTF-8 text; save it as UTF-8')], *options)

    def test_native_rows(self):
        unpriced = re.sub(r'(?m)^\S+ ', '', ROWS)
        self.expect_four(
            [
                unpriced,
                *(ROWS.replace(' ', gap) for gap in ('\t', ',', ', ', ';', '  ')),
                ROWS.replace('.', ','),
                ROWS.replace('.', ',').replace(' ', ';'),
                ROWS.replace('.0', '0e-1'),
                re.sub(r'(\d) (\d)\.0', r'\1,\2', unpriced),
                '4\n' + ROWS,
                '-' + ROWS[3:],
                ROWS.replace('\n', '\n\n'),
                unpriced.replace('\n', '\n\n', 1),
                ROWS.replace('\n', ' # a stop\n'),
                'price neighbour distance\n' + ROWS,
            ]
        )

    def test_empty_rows(self):
        self.assertEqual(
            self.arcs('1 4 2 5\n\n0 6 1 7\n'), {(0, 1): '4', (0, 2): '5', (2, 0): '6', (2, 1): '7'}
        )
        self.assertEqual(self.arcs('1 4 2 5\n2 6\n\n'), {(0, 1): '4', (0, 2): '5', (1, 2): '6'})
        self.assertEqual(self.arcs('-\n0 4 2 5\n0 6\n'), {(1, 0): '4', (1, 2): '5', (2, 0): '6'})
        unclear = '1 4.5\n\n0 5.5\n'
        self.expect_refusals([(unclear, ':2: .*--empty-row')])
        self.assertEqual(
            self.arcs(unclear, '--empty-row', 'node', '--format', 'rows'), {(0, 1): '4.5', (2, 0): '5.5'}
        )
        self.assertEqual(
            self.arcs(unclear, '--empty-row', 'skip', '--format', 'rows'), {(0, 1): '4.5', (1, 0): '5.5'}
        )

    def test_bad_rows(self):
        self.expect_refusals(
            [
                (ROWS.replace('1.0 0 4.0', '1.0 9 4.0'), ':2: neighbour 9 is out of range'),
                (ROWS.replace('1.0 0 4.0', '1.0 0 -4'), ':2: the distance "-4" is negative'),
                (ROWS.replace('1.0 0 4.0', '1.0 0 NaN'), ':2: the distance "NaN" is not a number'),
                (ROWS.replace('1.0 0 4.0', '1.0 0.5 4'), ':2: the neighbour "0.5" is not a whole number'),
                (ROWS.replace('1.0 0 4.0', '1.0 0'), ':2: a number is missing'),
                (ROWS.replace('3.0 1 4.0', '3.0 1 4.O'), ':1: the distance "4.O"'),
                (ROWS.replace('1.0 0 4.0', '1.0 0 1e99'), ':2: .*15 digits'),
                (ROWS.replace('1.0 0 4.0', '1.0 0 0.30000000000000004'), ':2: .*--round'),
                (ROWS[: ROWS.rindex('5.0 0')], ':1: neighbour 3 is out of range'),
                ('1 1,250 2 4\n0 4 2 1,300\n0 1 1 1\n', ':1: .*decimals or thousands'),
                ('1;1.250;2;4,5\n0;4;2;3\n0;1;1;1\n', ':1: .*1.250.*thousands'),
                (MATRIX, ':1: .*--format matrix'),
                (EDGES, ':1: .*--format'),
                ('0 1\n1 2\n2 0\n', ':1: .*--format edges'),
                ('', ':1: no graph'),
            ]
        )

    def test_decimals_are_exact_and_round_on_request(self):
        self.assertEqual(self.record('cycles', self.write('1 0.1\n0 0.2\n'), '--first')['distance'], 0.3)
        self.assertEqual(
            self.arcs('1 0.30000000000000004\n0 1.005\n', '--round', '2'), {(0, 1): '0.3', (1, 0): '1.01'}
        )

    def test_self_loops_and_parallel_arcs(self):
        self.expect_four(
            [ROWS.replace('3.0 1 4.0', '3.0 0 1 1 9 1 4.0'), DIMACS + 'e 2 1 4\ne 1 2 4\ne 3 3 1\n']
        )

    def test_directions(self):
        lopsided = ROWS.replace('1.0 0 4.0', '1.0 0 7')
        self.expect_refusals(
            [(lopsided, ':1: the two directions differ'), ('1 1\n2 1\n0 1\n', ':1: .*missing')],
            '--undirected',
        )
        self.expect_refusals([(EDGES + '1 0 7\n', ':1: .*--directed')], *AS_EDGES)
        self.assertEqual(
            self.arcs(EDGES, *AS_EDGES, '--directed'), {(a, b): FOUR[a, b] for a, b in PAIRS if a < b}
        )
        for content, directed in [
            (ROWS, True),
            (SHEET, True),
            (POINTS, False),
            (DIMACS, False),
            ('C~', False),
            (POINTS.replace('TSP', 'ATSP'), True),
        ]:
            record = self.record('cycles', self.write(content), '--count')
            self.assertEqual((record['directed'], record['count']), (directed, '6' if directed else '3'))
        self.assertEqual(self.record('cycles', self.write(DIMACS), '--count', '--directed')['count'], '6')

    def test_tsplib_matrix_layouts(self):
        # No two distances are alike, so a layout that is taken for another shows.
        def distance(a, b):
            return 10 * min(a, b) + max(a, b) if a != b else 0

        sides = {'UPPER': lambda a, b: a < b, 'LOWER': lambda a, b: a > b}
        layouts = {'FULL_MATRIX': [(a, b) for a in range(4) for b in range(4)]}
        for side, inside in sides.items():
            for diagonal in ('', '_DIAG'):
                cells = [(a, b) for a, b in layouts['FULL_MATRIX'] if inside(a, b) or (diagonal and a == b)]
                layouts[f'{side}{diagonal}_ROW'] = cells
                layouts[f'{side}{diagonal}_COL'] = sorted(cells, key=lambda cell: cell[::-1])
        for name, cells in layouts.items():
            numbers = ''.join(f'{distance(*cell)}' + ' \n'[i % 3 == 1] for i, cell in enumerate(cells))
            content = (
                f'TYPE : TSP\nOWNER : me\nDIMENSION : 4\nEDGE_WEIGHT_TYPE : EXPLICIT\n'
                f'EDGE_WEIGHT_FORMAT : {name}\nEDGE_WEIGHT_SECTION\n{numbers}'
            )
            self.assertEqual(self.arcs(content), {pair: str(distance(*pair)) for pair in PAIRS}, name)

    def test_tsplib_metrics(self):
        # One degree and 50 minutes of the equator is 204.09 km, to which GEO adds 1 before it truncates.
        for metric, point, expected in [
            ('EUC_2D', '3.2 4', 5),
            ('CEIL_2D', '3.2 4', 6),
            ('MAN_2D', '3.2 -4.4', 8),
            ('MAX_2D', '3.2 4.5', 5),
            ('ATT', '30 4e1', 16),
            ('GEO', '0 1.50', 205),
            ('EUC_3D', '2 3 6', 7),
            ('MAN_3D', '2 3 6', 11),
            ('MAX_3D', '2 3 6', 6),
        ]:
            origin = ' 0' * len(point.split())
            content = f'DIMENSION:2\nEDGE_WEIGHT_TYPE:{metric}\nNODE_COORD_SECTION\n2 {point}\n1{origin}\n'
            self.assertEqual(self.arcs(content)[0, 1], str(expected), metric)

    def test_unweighted_formats(self):
        square = {pair: '1' for pair in PAIRS if sum(pair) % 2}
        head = 'TYPE: HCP\nDIMENSION: 4\nEDGE_DATA_FORMAT: '
        for content, *options in [
            (head + 'EDGE_LIST\nEDGE_DATA_SECTION\n1 2 2\n3 3 4 4 1\n2 1\n-1\nEOF\n',),
            (head + 'ADJ_LIST\nEDGE_DATA_SECTION\n1 2 4 -1\n3 2 4 -1\n-1\n',),
            ('p 4 4\nc late\ne 1 2\ne 2 3\ne 3 4\ne 4 1\n',),
            ('Cl\n',),
            ('>>graph6<<Cl',),
            ('&CUdg\n',),
            ('p sp 4 8\n' + ''.join(f'a {a + 1} {b + 1} 1\n' for a, b in square),),
            ('0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n', *AS_MATRIX),
            ('4 4\n1 2\n2 3\n3 4\n4 1\n', *AS_EDGES),
            ('source,target\n30,500\n10,20\n20,30\n500,10\n', *AS_EDGES),
            ('a b {}\nb c {}\nc d {}\nd a {}\n', *AS_EDGES),
        ]:
            self.assertEqual(self.arcs(content, *options), square, content)

    def test_bad_tsplib_dimacs_and_graph6(self):
        self.expect_refusals(
            [
                (POINTS.replace('4 0 3\n', ''), ':7: the NODE_COORD_SECTION is too short'),
                (POINTS.replace('4 0 3', '3 0 3'), ':8: node 3 is placed twice'),
                (POINTS.replace('4 0 3', '4 nan 3'), ':8: the coordinate "nan"'),
                (POINTS.replace('EUC_2D', 'XRAY1'), ':3: .*not supported'),
                (POINTS.replace('TSP', 'CVRP'), ':1: TYPE CVRP'),
                (POINTS.replace('EOF', 'FIXED_EDGES_SECTION\n1 2\n-1'), ':9: fixed edges'),
                (POINTS.replace(': 4', ': 1000000000'), ':2: .*past the limit'),
                ('DIMENSION: 3\nEDGE_DATA_SECTION\n1 2\n2 3\n', ':4: the file is short'),
                ('p edge 1000000000 1\ne 1 2\n', ':1: .*past the limit'),
                ('p edge 3 3\ne 1 2\n', ':2: the file is short'),
                ('p edge 3 1\ne 0 2\n', ':2: node 0 is out of range'),
                ('IheA@GUA\n', ':1: .*9 letters, not 8'),
            ]
        )

    def test_spreadsheets(self):
        self.expect_four(
            [
                SHEET.replace(',', ';').replace(';4', ';4,0'),
                SHEET.replace(',', '\t'),
                SHEET.replace(',0', ','),
                re.sub(r'([^,\n]+)', r'"\1"', SHEET),
                'Trip,,,,,\n,,,,,\n' + SHEET + ',,,,,\nIn km,,,,,\n',
                SHEET.replace('Price,A,B', 'PRICE,a,b'),
                SHEET.replace('\n', ',Remarks\n'),
                re.sub(r'(?m)^(\w+),(.*)', r'\2,\1', SHEET),
                re.sub(r'(?m)^(\w+),', r'\1,,', SHEET),
                SHEET.replace('\n', ',,\n'),
                re.sub(r'(?m)^(\w+),(\w*),(.*)', r'\1,\3,\2', SHEET),
                re.sub(r'(?m)^(\w+),(\w*),', r'\2,\1,', SHEET),
                re.sub(r'(?m)^\w+,', '', SHEET),
                re.sub(r'(?m)(\w),(\w)$', r'\2,\1', SHEET),
                'A B C D\nA 0 4 5 3\nB 4 0 3 5\nC 5 3 0 4\nD 3 5 4 0\n',
                ',1,2,3,4\n1,0,4,5,3\n2,4,0,3,5\n3,5,3,0,4\n4,3,5,4,0\n',
            ]
        )
        self.expect_four([',4,5,3\n4,,3,5\n5,3,,4\n3,5,4,\n', '4\n' + MATRIX], *AS_MATRIX)
        triangle = ',A,B,C,D\nA,0,,,\nB,4,0,,\nC,5,3,0,\nD,3,5,4,0\n'
        self.expect_four([triangle], '--undirected')
        self.expect_refusals(
            [
                (triangle, ':2: .*--undirected'),
                (SHEET.replace('Price', 'Height'), ':1: the column "Height"'),
                (SHEET.replace('\nC,', '\nB,'), ':4: two nodes are named "B"'),
                (SHEET[:-3], ':5: this row has 5 cells'),
                (SHEET.replace('B,1,4', 'B,1,far'), ':3: the distance "far"'),
            ]
        )

    def test_zeros_and_gaps_in_a_matrix(self):
        with_zero, without = SHEET.replace('B,1,4', 'B,1,0'), {
            pair: FOUR[pair] for pair in PAIRS if pair != (1, 0)
        }
        self.expect_refusals([(with_zero, ':3: .*--zero')])
        self.assertEqual(self.arcs(with_zero, '--zero', 'arc'), {**FOUR, (1, 0): '0'})
        self.assertEqual(self.arcs(with_zero, '--zero', 'no-arc'), without)
        for gap in ('', '-', 'inf'):
            self.assertEqual(self.arcs(SHEET.replace('B,1,4', f'B,1,{gap}')), without)

    def test_names_and_numbers_come_back_as_written(self):
        sheet = self.write(SHEET.replace('B', 'Zürich HB').replace('C', '"Le ""Puy"", Loire"'))
        record = self.record('paths', sheet, '--from', 'zürich hb', '--to', 'Le "Puy", Loire', '--shortest')
        self.assertEqual((record['route'], record['route_names']), ([1, 2], ['Zürich HB', 'Le "Puy", Loire']))
        edges = self.write('10 20\n20 500\n500 10\n')
        self.assertEqual(
            self.record('cycles', edges, *AS_EDGES, '--first', '--start', 20)['route'], [20, 10, 500, 20]
        )

    def test_a_bad_first_edge_is_no_title(self):
        rest = 'b,c,2\nc,a,3\n'
        self.expect_refusals(
            [(f'a,b,{cell}\n{rest}', ':1: expected') for cell in ('', '#DIV/0!', 'far')], *AS_EDGES
        )

    def test_an_edge_list_follows_its_header(self):
        def table(header, form):
            rows = (form.format(a=a, b=b, km=DISTANCES[a][b]) for a, b in PAIRS if a < b)
            return '\n'.join([header, *rows])

        self.expect_four(
            [
                table('weight,from,to', '{km},{a},{b}'),
                table('minutes target source', '{km} {b} {a}'),
                table('Id;Source;Target;Toll;Distance (km)', '7;n{a};n{b};;{km}'),
                table(',from,to,hours', '7,{a},{b},{km}'),
                table('from,to', '{a},{b},{km}'),
                table('Roads from here to there', '{a} {b} {km}'),
            ],
            *AS_EDGES,
        )
        self.assertEqual(len(self.arcs('From To\n4 3\n1 2\n1 3\n1 4\n', *AS_EDGES)), 8)
        self.assertEqual(self.arcs(table('id,from,to', '7,{a},{b}'), *AS_EDGES), dict.fromkeys(PAIRS, '1'))
        self.expect_refusals(
            [
                (table('from,to,toll,hours', '{a},{b},1,2'), ':1: several columns'),
                ('4 3\n1 2\n1 3\n1 4\n', ':1: this may be an edge, or the numbers'),
                (table('Ort,Ziel', 'n{a},n{b}'), ':1: these two names occur nowhere else'),
                (table('a,"b\nc",4', 'n{a},n{b},{km}'), ':1: a quoted cell does not end'),
            ],
            *AS_EDGES,
        )

    def test_no_break_spaces(self):
        self.expect_four([SHEET.replace('B', 'B b').replace('\nB b', '\nB\xa0b\xa0')])
        self.expect_refusals([(SHEET.replace('B,1,4', 'B,1,4\xa0000'), ':3: .*thousands')])

    def test_no_cell_or_line_is_passed_over_in_silence(self):
        sheet = ROWS.replace(' ', ',')
        self.expect_refusals(
            [
                (sheet.replace('1.0,0,4.0,2', '1.0,0,4.0,#REF!'), ':2: the neighbour "#REF!"'),
                (sheet.replace('1.0,0,4.0,2,3.0', '1.0,0,,2,'), ':2: the distance to neighbour 0 is empty'),
                ('2 1 4\n0 2 5\n1 0 6\n', ':1: .*--format edges'),
                ('1 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n', ':1: .*--format matrix'),
            ]
        )
        self.expect_four(['e 1 2 4\n' + DIMACS.replace('e 1 2 4\n', '')])
        done = self.run_program('cycles', self.write('x' + MATRIX[1:]), '--count', *AS_MATRIX)
        self.assertIn("first column as the nodes' names", done.stderr)

    def test_a_bad_graph_among_good_ones(self):
        records = self.records(
            'cycles',
            self.write('C~\nC~~\nIheA@GUAo\n'),
            self.folder / 'absent',
            '-',
            '--count',
            stdin=ROWS,
            code=2,
        )
        self.assertEqual([record.get('count') for record in records], ['3', None, '0', None, '6'])
        self.assertIn('input.txt:2:', records[1]['error'])
