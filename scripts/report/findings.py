"""What one experiment found, as tables and as sentences computed from its runs."""
from collections import Counter

from benchmark.home import Record
from benchmark.quantities import bytes_text, count_text, figure, plural, seconds_text
from benchmark.results import Run, Topic
from report import summary
from report.document import Bullets, Page, Paragraph, Table

MOST_PAIRED = 8  # the most solvers in a table of each against each


def listed(parts: list[str]) -> str:
    return ' and '.join(filter(None, [', '.join(parts[:-1]), *parts[-1:]]))


def solved_text(runs: list[Run]) -> str:
    return f'{sum(run.solved for run in runs if run.sound)} of {sum(run.instances for run in runs)}'


def stops(runs: list[Run]) -> Counter[str]:
    return Counter(run.status if run.sound else run.verdict for run in runs if not run.finished)


def nodes_text(runs: list[Run]) -> str:
    counts = [run.expanded for run in runs if run.expanded is not None]
    return count_text(sum(counts)) if counts else ''


def figures(runs: list[Run]) -> list[str]:
    ours = runs[0].algo != 'rival'
    return [
        seconds_text(sum(run.seconds for run in runs)) if ours else '',
        seconds_text(sum(run.setup_seconds for run in runs)) if ours else '',
        summary.process_text(runs),
        bytes_text(max(run.peak_bytes for run in runs)),
        nodes_text(runs),
    ]


FIGURES = ['Search', 'Set-up', 'Whole process', 'Peak memory', 'Expanded']


def totals(runs: list[Run]) -> Table:
    return Table(
        ['Runs', 'Stopped by', 'Solved', *FIGURES],
        [
            [
                name,
                ', '.join(f'{reason} ({count})' for reason, count in stops(group).items()),
                solved_text(group),
                *figures(group),
            ]
            for name, group in summary.by_solver(runs, with_family=True).items()
        ],
        2,
    )


def each_run(runs: list[Run], shown: list[Run], folded: str = '', html_only: bool = False) -> Table:
    names = {id(run): name for name, group in summary.by_solver(runs).items() for run in group}
    return Table(
        ['Instance', 'Solver', 'Status', 'Check', 'Answer', 'Lower bound', *FIGURES],
        [
            [
                run.instance,
                names[id(run)],
                run.status,
                run.verdict,
                run.answer or '',
                '' if run.lower_bound is None or run.finished else f'{run.lower_bound:g}',
                *figures([run]),
            ]
            for run in shown
        ],
        4,
        folded,
        html_only,
    )


def sentence(name: str, series: summary.Series, opponents: list[str], clock: summary.Clock) -> str:
    runs = series[name]
    reasons = [
        f'{"hit the " + reason.replace("-", " ") if reason.endswith("limit") else "was marked " + reason}'
        f' on {count}'
        for reason, count in stops(runs).items()
    ]
    ratios = {
        other: summary.ratio_on_common(runs, series[other], clock) for other in opponents if other != name
    }
    every = sum(run.instances for run in runs)
    paces = [
        f'{summary.pace(ratio[0])} {other}' + f' (on the {ratio[1]} that both solved)' * (ratio[1] < every)
        for other, ratio in ratios.items()
        if ratio
    ]
    return (
        f'{name} {listed([f"solved {solved_text(runs)}", *reasons])}, with a peak of '
        f'{bytes_text(max(run.peak_bytes for run in runs))}.'
        + (f' It was {"; and ".join(paces)}.' if paces else '')
    )


def ranking(runs: list[Run]) -> tuple[summary.Series, list[str]]:
    """The solvers, and their names from the best down: most solved first, then least time."""
    series, clock = summary.by_solver(runs), summary.clock_for(runs)[1]
    return series, sorted(
        series,
        key=lambda name: (
            -sum(run.solved for run in series[name] if run.sound),
            sum(map(clock, series[name])),
        ),
    )


def each_against_each(series: summary.Series, ranked: list[str], clock: summary.Clock) -> Table:
    def cell(row: str, column: str) -> str:
        ratio = summary.ratio_on_common(series[row], series[column], clock)
        return figure(ratio[0]) if ratio and row != column else ''

    return Table(
        ['Time of row ÷ time of column', *ranked],
        [[row, *(cell(row, column) for column in ranked)] for row in ranked],
        folded='Each against each, on the instances that both solved',
    )


def comparison(runs: list[Run]) -> Page:
    """Sets each solver against the best and against the next one down."""
    (series, ranked), (clock_name, clock) = ranking(runs), summary.clock_for(runs)
    if len(series) < 2:
        return []
    return [
        Paragraph(f'From the best down, by instances solved and then by {clock_name} in all:'),
        Bullets(
            [
                sentence(name, series, [ranked[0], *ranked[place:][1:2]], clock)
                for place, name in enumerate(ranked)
            ]
        ),
        *([each_against_each(series, ranked, clock)] if 2 < len(ranked) <= MOST_PAIRED else []),
    ]


def headlines(experiments: list[tuple[Topic, list[Run]]]) -> Table:
    rows = []
    for topic, runs in experiments:
        series, ranked = ranking(runs)
        best = series[ranked[0]]
        search, _, whole, *_ = figures(best)
        rows.append([topic.title, ranked[0] * (len(ranked) > 1), solved_text(best), search, whole])
    return Table(['Experiment', 'Best solver', 'Solved', 'Search', 'Whole process'], rows, 2)


def scaling(topic: Topic, runs: list[Run]) -> list[str]:
    best, curves = summary.speed_ups(runs)
    baseline = (
        'its own one thread' if len({run.solver for run in runs}) == 1 else f'the best serial code ({best})'
    )
    return [
        f'{topic.title}: on {plural(max(gains), "thread")} it was {summary.pace(1 / gains[max(gains)])} '
        f'{baseline}, an efficiency of {figure(100 * gains[max(gains)] / max(gains))}%.'
        for gains in curves.values()
        if max(gains, default=1) > 1
    ]


def limits(runs: list[Run]) -> str:
    *fewer, most = sorted({run.threads for run in runs})
    threads = ' or '.join(filter(None, [', '.join(map(str, fewer)), plural(most, 'thread')]))
    sizes = sorted({run.memory for run in runs if run.memory})
    memory = ' to '.join(map(bytes_text, dict.fromkeys(sizes[:1] + sizes[-1:])))
    return f'{threads}; each instance limited to {listed([seconds_text(runs[0].timeout), memory])}'


def conditions(topic: Topic, runs: list[Run]) -> str:
    return (
        f'{plural(len(runs), "run")} on {limits(runs)}.'
        + ' The work is fixed: every iteration but the last, whose size is luck.' * topic.fixed_work
    )


def look_ups(setup: Record, runs: list[Run]) -> Page:
    rates = [
        f'{name}: {count_text(summary.look_up_rate(group))}'
        for name, group in summary.by_solver([run for run in runs if run.lookups]).items()
    ]
    if not rates or not setup.get('yardstick_reads'):
        return []
    return [
        Paragraph(
            f'The yardstick makes {count_text(setup["yardstick_reads"])} random reads a second in '
            f'{bytes_text(setup["yardstick_bytes"])}, on one thread. Look-ups a second, for each thread:'
        ),
        Bullets(rates),
    ]


def tables(runs: list[Run]) -> Page:
    stopped = [run for run in runs if not run.finished]
    page: Page = [totals(runs)]
    if stopped:
        page.append(each_run(runs, stopped, f'{plural(len(stopped), "run")} that did not finish'))
    return [*page, each_run(runs, runs, 'Every run', html_only=True)]
