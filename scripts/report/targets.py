"""Judges the targets of a suite, in reference seconds. A miss is reported, and is no failure."""
import statistics
from collections.abc import Callable

from benchmark.provenance import REFERENCE_RATE
from benchmark.quantities import figure, seconds_text
from benchmark.results import Results, Run, Target
from report.document import Page, Paragraph, Table

Scale = Callable[[Run], float]  # what a run's seconds are multiplied by
UNITS = {'peak': ' MiB', 'rate': ' M/s', 'bytes': ' B', 'gap': '%', 'speed-up': '×', 'expansions': '×'}
IN_SECONDS = ('search', 'process', 'median', 'slowest')


def gap(run: Run) -> float:
    if run.finished:
        return 0
    return 100 * (1 - (run.lower_bound or 0) / float(run.answer)) if run.answer and float(run.answer) else 100


def expansions(runs: list[Run]) -> int:
    return max(sum(run.expanded or 0 for run in runs), 1)


def value(measure: str, runs: list[Run], against: list[Run], scale: Scale) -> float:
    whole = [run.process_seconds * scale(run) for run in runs]
    search = max(sum(run.seconds * scale(run) for run in runs), 1e-6)
    largest = max(runs, key=lambda run: run.expanded or 0)
    if measure == 'gap':
        return max(map(gap, runs))
    return {
        'search': search,
        'process': sum(whole),
        'median': statistics.median(whole),
        'slowest': max(whole),
        'peak': max(run.peak_bytes for run in runs) / 2**20,
        'rate': expansions(runs) / search / 1e6,
        'bytes': largest.peak_bytes / expansions([largest]),
        'speed-up': sum(run.seconds for run in against) / max(sum(run.seconds for run in runs), 1e-6),
        'expansions': expansions(runs) / expansions(against),
    }[measure]


def text(measure: str, amount: float) -> str:
    return seconds_text(amount) if measure in IN_SECONDS else figure(amount) + UNITS[measure]


def judge(results: Results, target: Target) -> list[str]:
    """The cells from 'measured' to 'outcome'."""
    runs, against = results.of(target.of), results.of(target.against)
    if not runs or (target.against and not against):
        return ['', '', 'not run']
    scaled = target.measure in (*IN_SECONDS, 'rate')
    raw = value(target.measure, runs, against, lambda run: 1)
    if scaled and not all(run.yardstick for run in runs):
        return [text(target.measure, raw), '', 'no yardstick']
    judged = value(target.measure, runs, against, lambda run: (run.yardstick or 0) / REFERENCE_RATE)
    stopped = [run for run in runs + against if not (run.sound if target.measure == 'gap' else run.finished)]
    met = judged <= target.limit if target.at_most else judged >= target.limit
    outcome = f'missed: {len(stopped)} unfinished' if stopped else 'met' if met else 'missed'
    return [text(target.measure, raw), text(target.measure, judged) if scaled else '', outcome]


def section(results: Results) -> Page:
    rows = [
        [
            target.title,
            target.peer,
            f'{"≤" if target.at_most else "≥"} {text(target.measure, target.limit)}',
            *judge(results, target),
        ]
        for target in results.targets
    ]
    rates = [run.yardstick for run in results.runs if run.yardstick]
    seen = f' Here it made {figure(min(rates) / 1e6)} to {figure(max(rates) / 1e6)} M.' if rates else ''
    return [
        Table(['Work', 'Peer', 'Target', 'Measured', 'Reference', 'Outcome'], rows, 2),
        Paragraph(
            f'{sum(row[-1] == "met" for row in rows)} of {len(rows)} targets are met. Times are judged '
            'in reference seconds: measured seconds × the rate of the yardstick, taken just before, ÷ '
            f'{figure(REFERENCE_RATE / 1e6)} M nodes a second.{seen} {results.peers}'
        ),
    ]
