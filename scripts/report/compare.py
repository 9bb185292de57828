"""Sets two sets of results side by side: two runs, machines or commits."""
import math
import statistics

from benchmark.answers import same
from benchmark.quantities import figure, plural, seconds_text
from benchmark.results import PROVEN, TABLES, Results, Run
from report import summary
from report.document import Bullets, Heading, Page, Paragraph, Table
from report.writeup import setup_facts

Pair = tuple[Run, Run]
MOST_LISTED = 20
ALWAYS_DIFFERENT = (
    'Date',
    'Load average at the start',
    'Yardstick, textbook IDA*',
    'Yardstick, random reads',
)


def paired(first: Results, second: Results) -> list[Pair]:
    """Equal threads and memory pair first. What is left pairs from the top: all cores here with all there."""
    ours, theirs = (
        summary.grouped(
            side.runs, lambda run: f'{run.experiment}\n{run.problem}\n{run.instance}\n' f'{run.solver}'
        )
        for side in (first, second)
    )
    pairs = []
    for key in (key for key in ours if key in theirs):
        exact = [
            (a, b) for a in ours[key] for b in theirs[key] if (a.threads, a.memory) == (b.threads, b.memory)
        ]
        left = [a for a in ours[key] if all(a is not taken for taken, _ in exact)]
        right = [b for b in theirs[key] if all(b is not taken for _, taken in exact)]
        pairs += exact + list(zip(left[::-1], right[::-1]))[:1]
    return pairs


def warnings(first: Results, second: Results, pairs: list[Pair]) -> list[str]:
    a, b = setup_facts(first.setup), setup_facts(second.setup)
    found = [
        f'{name}: {a[name]} in A, {b[name]} in B'
        for name in a
        if name not in ALWAYS_DIFFERENT and a[name] != b[name]
    ]
    rates = [side.setup.get('yardstick_nodes') for side in (first, second)]
    if rates[0] and rates[1] and not 1 / summary.NOISE < rates[0] / rates[1] < summary.NOISE:
        found.append(f"By the yardstick, B's machine was {summary.pace(rates[0] / rates[1])} A's")
    for limit in ('threads', 'memory', 'timeout'):
        if count := sum(getattr(one, limit) != getattr(other, limit) for one, other in pairs):
            found.append(f'--{limit} differs in {plural(count, "pair")} of runs')
    for name, side in (('A', first), ('B', second)):
        if len(side.runs) > len(pairs):
            found.append(f'Only in {name}: {plural(len(side.runs) - len(pairs), "run")}')
        if not side.complete:
            found.append(f'{name} is unfinished')
    return found


def timing(run: Run) -> tuple[float, list[float]]:
    if run.experiment == TABLES or run.algo == 'rival' or run.instances > 1:
        return run.process_seconds, run.process_samples
    return summary.search_seconds(run), run.search_samples


def ratio_row(name: str, pairs: list[Pair]) -> list[str]:
    """The spread is two standard errors of the mean log ratio: over instances, or one instance's repeats."""
    both = [(timing(a), timing(b)) for a, b in pairs if a.finished and b.finished]
    solved = ' / '.join(str(sum(pair[side].solved for pair in pairs)) for side in (0, 1))
    if not both:
        return [name, 'none finished in both', solved, '', '', '', '']
    logs = [math.log(b[0] / a[0]) for a, b in both]
    mean, error = statistics.fmean(logs), None
    if len(logs) >= 3:
        error = statistics.stdev(logs) / math.sqrt(len(logs))
    elif all(len(samples) > 1 for pair in both for _, samples in pair):
        error = math.sqrt(
            sum(
                (summary.deviation(samples) / seconds) ** 2 / len(samples)
                for pair in both
                for seconds, samples in pair
            )
        ) / len(logs)
    clear = abs(mean) > max(2 * (error or 0), math.log(summary.NOISE))
    outcome = ('B is slower' if mean > 0 else 'B is faster') + '?' * (error is None) if clear else 'even'
    return [
        name,
        outcome,
        solved,
        *(seconds_text(sum(pair[side][0] for pair in both)) for side in (0, 1)),
        figure(math.exp(mean)),
        'one sample' if error is None else ' to '.join(figure(math.exp(mean + k * error)) for k in (-2, 2)),
    ]


def ratio_table(first: Results, pairs: list[Pair]) -> Table:
    partner = {id(a): b for a, b in pairs}
    rows = [
        ratio_row(f'{topic.name}: {name}', [(run, partner[id(run)]) for run in runs])
        for topic in first.topics
        for name, runs in summary.by_solver(
            [run for run in first.of(topic.name) if id(run) in partner]
        ).items()
    ]
    return Table(
        ['Experiment and solver', 'Outcome', 'Solved A / B', 'Time A', 'Time B', 'B ÷ A', 'Spread'], rows, 2
    )


def node_count(run: Run) -> int | None:
    """Only counts that repeat exactly: completed iterations, and A* on its one thread."""
    return (
        run.expanded
        if run.algo == 'astar'
        else run.complete_generated
        if run.heuristic != 'auto' and run.algo in ('idastar', 'iddfs', 'textbook')
        else None
    )


def changes(title: str, changed: list[tuple[Run, object, object]]) -> Page:
    lines = [f'{run.experiment}: {run.solver} on {run.instance}: {a} in A, {b} in B' for run, a, b in changed]
    more = [f'and {len(lines) - MOST_LISTED} more'] if len(lines) > MOST_LISTED else []
    return [
        Paragraph(f'{title}: {len(lines) or "none"}.'),
        *([Bullets(lines[:MOST_LISTED] + more)] if lines else []),
    ]


def compare(first: Results, second: Results, names: list[str]) -> tuple[Page, bool]:
    """The comparison, and whether all answers agree."""
    pairs = paired(first, second)
    page: Page = [
        Heading(f'A is {names[0]} ({first.setup["date"]}); B is {names[1]} ({second.setup["date"]}).')
    ]
    if differences := warnings(first, second, pairs):
        page += [Paragraph('Warning: the set-ups differ.', alarm=True), Bullets(differences)]
    if not pairs:
        return [*page, Paragraph('They have no run in common.')], True
    answers = changes(
        'Changed answers',
        [
            (a, a.answer, b.answer)
            for a, b in pairs
            if a.status in PROVEN and b.status in PROVEN and not same(str(a.answer), str(b.answer))
        ],
    )
    return [
        *page,
        ratio_table(first, pairs),
        Paragraph(
            'B ÷ A is the geometric mean over the instances that both finished, and the spread is two '
            'standard errors either way. ? marks an outcome that rests on one sample.'
        ),
        *answers,
        *changes(
            'Changed node counts',
            [
                (a, node_count(a), node_count(b))
                for a, b in pairs
                if a.finished and b.finished and node_count(a) != node_count(b)
            ],
        ),
        *changes('Changed statuses', [(a, a.status, b.status) for a, b in pairs if a.status != b.status]),
    ], len(answers) == 1
