"""Decides what each chart shows. A run that hit a limit is always a mark."""
import statistics
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmark.quantities import bytes_text, count_text, seconds_text
from benchmark.results import CHARTS, TABLES, Results, Run, Topic
from report import gnuplot, summary
from report.document import Figure
from report.gnuplot import DONE, FAULT, MEMORY_LIMIT, TIME_LIMIT, Axis, Chart, Curve, Point
from report.palette import COLOURS, GREY, curves_for, shade

SCALING = ''  # in place of an experiment's name: the charts that gather every experiment on speed-up
Drawn = dict[str, list[Figure]]  # by experiment


def mark_of(run: Run) -> int:
    limits = {'time-limit': TIME_LIMIT, 'bound-limit': TIME_LIMIT, 'memory-limit': MEMORY_LIMIT}
    return DONE if run.finished else limits.get(run.status, FAULT) if run.sound else FAULT


def extremes(samples: list[float]) -> tuple[float, float] | None:
    return (max(min(samples), 1e-6), max(*samples, 1e-6)) if samples else None


def seconds_shown(run: Run, clock: summary.Clock) -> float:
    """A method that sees at once that it cannot finish is marked at the time limit, not at that instant."""
    return run.timeout if run.status == 'time-limit' else clock(run) if run.finished else run.process_seconds


def time_axis(name: str) -> Axis:
    return Axis(name.capitalize(), 10, seconds_text)


def trend(points: list[Point]) -> list[tuple[float, float]]:
    """Through the geometric mean at each x where every run finished."""
    columns = defaultdict(list)
    for point in points:
        columns[point.x].append(point)
    return [
        (x, statistics.geometric_mean(point.y for point in column))
        for x, column in sorted(columns.items())
        if all(point.mark == DONE for point in column)
    ]


def against_size(
    topic: Topic,
    runs: list[Run],
    kind: str,
    y: Axis,
    value: Callable[[Run], float | None],
    samples: Callable[[Run], list[float]] = lambda run: [],
) -> Chart:
    series, sizes = summary.by_solver(runs, with_family=True), summary.sizes(runs)
    curves = curves_for(series)
    for name, curve in curves.items():
        curve.points = [
            Point(sizes[run.instance], height, mark_of(run), extremes(samples(run)))
            for run in series[name]
            if (height := value(run))
        ]
        curve.line = trend(curve.points) if len(curve.points) <= 45 else []
    return Chart(
        f'{topic.name}-{kind}',
        topic.title,
        Axis(topic.axis, whole=True),
        y,
        [curve for curve in curves.values() if curve.points],
    )


def time_chart(results: Results, topic: Topic, runs: list[Run]) -> Chart:
    name, clock = summary.clock_for(runs)
    return against_size(
        topic,
        runs,
        'time',
        time_axis(name),
        lambda run: seconds_shown(run, clock),
        lambda run: run.search_samples if clock is summary.search_seconds else run.process_samples,
    )


def memory_chart(results: Results, topic: Topic, runs: list[Run]) -> Chart:
    return against_size(
        topic, runs, 'memory', Axis('Peak memory (resident)', 2, bytes_text), lambda run: run.peak_bytes
    )


def nodes_chart(results: Results, topic: Topic, runs: list[Run]) -> Chart:
    return against_size(
        topic,
        [run for run in runs if run.algo != 'rival'],
        'nodes',
        Axis('Nodes expanded', 10, count_text),
        lambda run: max(run.expanded or 0, 1),
    )


def cactus_chart(results: Results, topic: Topic, runs: list[Run]) -> Chart:
    (clock_name, clock), series = summary.clock_for(runs), summary.by_solver(runs)
    curves = curves_for(series)
    for name, curve in curves.items():
        ranked = sorted(series[name], key=lambda run: (not run.finished, clock(run)))
        curve.points = [
            Point(place, seconds_shown(run, clock), mark_of(run)) for place, run in enumerate(ranked, 1)
        ]
        curve.line = [(point.x, point.y) for point in curve.points if point.mark == DONE]
    return Chart(
        f'{topic.name}-cactus',
        topic.title,
        Axis('Instances solved, quickest first', whole=True),
        time_axis(f'{clock_name} for each'),
        list(curves.values()),
    )


def whole_chart(results: Results, topic: Topic, runs: list[Run]) -> Chart:
    series = summary.by_solver(runs)
    curves, rows = curves_for(series), Axis('')
    for row, (name, group) in zip(range(len(series), 0, -1), series.items()):
        rows.ticks[row] = name
        curves[name].points = [
            Point(
                sum(run.process_seconds for run in group),
                row,
                max(map(mark_of, group)),
                extremes(group[0].process_samples) if len(group) == 1 else None,
                summary.process_text(group),
            )
        ]
    return Chart(
        f'{topic.name}-whole',
        topic.title,
        Axis('Whole-process time', 0, seconds_text, from_zero=True),
        rows,
        list(curves.values()),
        'bars.gp',
    )


def table_size_chart(results: Results, topic: Topic, runs: list[Run]) -> Chart:
    table_bytes = {run.heuristic: run.table_bytes for run in results.of(TABLES) if run.table_bytes}
    groups = summary.grouped(runs, lambda run: run.heuristic)
    nodes = {name: max(sum(run.generated or 0 for run in group), 1) for name, group in groups.items()}
    tables = Curve(
        'pattern databases',
        COLOURS['idastar'],
        [
            Point(table_bytes[name], nodes[name], max(map(mark_of, group)), label=name.removeprefix('pdb:'))
            for name, group in groups.items()
            if name in table_bytes
        ],
    )
    widths = [point.x for point in tables.points] or [1024]
    left, right = min(widths), max(widths) * 3
    levels = [
        Curve(
            name,
            GREY,
            [Point(left, nodes[name], mark) for mark in {*map(mark_of, groups[name])} - {DONE}],
            [(left, nodes[name]), (right, nodes[name])],
            symbol=-1,
            dash=1 + place % 5,
        )
        for place, name in enumerate(name for name in groups if name not in table_bytes)
    ]
    return Chart(
        f'{topic.name}-table-size',
        topic.title,
        Axis('Size of the tables', 4, bytes_text),
        Axis('Nodes generated, in all', 10, count_text),
        [*levels, tables],
    )


def memory_limit_chart(results: Results, topic: Topic, runs: list[Run]) -> Chart:
    series = summary.by_solver([run for run in runs if run.memory], with_memory=False)
    curves = curves_for(series)
    for place, (name, curve) in enumerate(curves.items()):
        for group in summary.grouped(series[name], lambda run: str(run.memory)).values():
            # Curves often coincide here, so each is moved a little aside.
            x = (group[0].memory or 0) * 1.03 ** (place - (len(curves) - 1) / 2)
            curve.line.append((x, sum(run.solved for run in group if run.sound)))
            curve.points += [Point(*curve.line[-1], mark) for mark in {DONE, *map(mark_of, group)}]
    limits = {float(run.memory): bytes_text(run.memory) for run in runs if run.memory}
    return Chart(
        f'{topic.name}-memory-limit',
        topic.title,
        Axis('Memory limit', 2, ticks=limits),
        Axis('Instances solved', from_zero=True, whole=True),
        list(curves.values()),
    )


def trade_off_chart(results: Results, topic: Topic, runs: list[Run]) -> Chart:
    last = [run for run in {run.heuristic: run for run in runs}.values() if run.peak_bytes]
    whole = Curve(
        'building and search',
        COLOURS['idastar'],
        [
            Point(
                run.peak_bytes,
                run.process_seconds,
                mark_of(run),
                extremes(run.process_samples),
                run.heuristic,
            )
            for run in last
        ],
    )
    search = Curve(
        'search alone',
        shade(COLOURS['idastar'], 1, 2),
        [Point(run.peak_bytes, summary.search_seconds(run)) for run in last if run.finished],
        symbol=11,
    )
    for point in sorted(whole.points, key=lambda point: point.x):  # the best that each amount of memory buys
        if point.mark == DONE and (not whole.line or point.y < whole.line[-1][1]):
            whole.line += [*((point.x, y) for _, y in whole.line[-1:]), (point.x, point.y)]
    whole.line += [(max(point.x for point in whole.points) * 1.5, y) for _, y in whole.line[-1:]]
    return Chart(
        f'{topic.name}-trade-off',
        topic.title,
        Axis('Peak memory (resident)', 2, bytes_text),
        time_axis('time for all the boards'),
        [whole, search],
    )


def scaling_chart(results: Results, efficiency: bool) -> Chart:
    series, gains = {}, {}
    for topic in (topic for topic in results.topics if 'speed-up' in topic.charts):
        runs = results.of(topic.name)
        found = summary.speed_ups(runs)[1]
        for solver, group in summary.grouped(runs, lambda run: run.solver).items():
            if solver in found or (not found and group[0].algo not in ('astar', 'textbook')):
                name = solver if group[0].algo else topic.title.partition(',')[0]
                series[name], gains[name] = group, found.get(solver, {})
    curves = curves_for(series)
    for name, curve in curves.items():
        curve.line = [
            (count, 100 * gain / count if efficiency else gain) for count, gain in gains[name].items()
        ]
        curve.points = [
            *(Point(*corner) for corner in curve.line),
            *(Point(run.threads, 0, mark_of(run)) for run in series[name] if not run.finished),
        ]
    counts = sorted({run.threads for runs in series.values() for run in runs})
    ideal = Curve(
        'ideal', GREY, [], [(count, 100 if efficiency else count) for count in counts], symbol=-1, dash=2
    )
    what = 'Efficiency' if efficiency else 'Speed-up'
    return Chart(
        what.lower(),
        f'{what} against the best serial code',
        Axis(
            'Threads',
            2 if efficiency or max(counts, default=1) <= 4 else 0,
            ticks={count: str(count) for count in counts},
        ),
        Axis(f'{what} ({"%" if efficiency else "×"})', from_zero=True),
        [*curves.values(), ideal] if curves else [],
    )


BUILDERS = {
    'time': time_chart,
    'memory': memory_chart,
    'nodes': nodes_chart,
    'cactus': cactus_chart,
    'whole': whole_chart,
    'table-size': table_size_chart,
    'memory-limit': memory_limit_chart,
    'trade-off': trade_off_chart,
}


def draw_all(results: Results, folder: Path) -> Drawn:
    wanted = [
        (topic.name, BUILDERS[kind](results, topic, results.of(topic.name)))
        for topic in results.topics
        for kind in topic.charts
        if kind in BUILDERS and results.of(topic.name)
    ]
    wanted += [(SCALING, scaling_chart(results, efficiency)) for efficiency in (False, True)]
    wanted = [(name, chart) for name, chart in wanted if chart.curves and '/' not in chart.name]
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.iterdir():  # of a suite that had this label before
        if stale.suffix in ('.svg', '.png') and stale.stem.endswith((*CHARTS, 'efficiency')):
            stale.unlink()
    drawn = defaultdict(list)
    with ThreadPoolExecutor(4) as pool:
        for (name, chart), svg in zip(wanted, pool.map(lambda each: gnuplot.draw(each[1], folder), wanted)):
            drawn[name].append(Figure(svg, f'{chart.title}: {chart.y.title or chart.x.title}'))
    return drawn
