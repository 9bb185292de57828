"""Runs a suite into the folder of a label, going on from where a killed benchmark stopped."""
import itertools
import os
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmark import answers, provenance, shards
from benchmark.home import ask, program
from benchmark.instances import OUTSIDE
from benchmark.measure import measure
from benchmark.plan import TABLES_TOPIC, Job, Settings, digest, plan, table_jobs
from benchmark.progress import Progress
from benchmark.quantities import duration_text, plural
from benchmark.results import TABLES, Results, Store
from benchmark.suite import Suite

OVERHEAD_SECONDS = 8  # the yardstick and the report
STEADY_SECONDS = 60  # after a longer benchmark the yardstick is taken again


def announce(store: Store, progress: Progress) -> None:
    if store.moved_to:
        progress.say(f'The earlier results are now in {store.moved_to}.')


def open_store(
    folder: Path, suite: Suite, jobs: list[Job], settings: Settings, fresh: bool, progress: Progress
) -> Store:
    setup = provenance.describe(max(settings.threads))
    whole_plan = digest([job.identity for job in jobs])
    fingerprint = digest(whole_plan, [setup[key] for key in ('program', 'cpu', 'isa', 'cores')])
    topics = [TABLES_TOPIC, *(experiment.topic for experiment in suite.experiments)]
    store = Store(
        folder,
        Results(
            folder.name,
            suite.name,
            suite.title,
            setup,
            topics,
            suite.targets,
            suite.peers,
            provenance.heuristic_descriptions(),
            len(jobs),
            whole_plan,
            fingerprint,
            *(settings.shard or (0, 0)),
        ),
        fresh,
    )
    announce(store, progress)
    return store


def take_yardstick(store: Store, suite: Suite, settings: Settings) -> None:
    setup = store.results.setup
    if 'yardstick_nodes' not in setup:
        size = min(suite.yardstick_memory, max(settings.memory, default=suite.yardstick_memory))
        setup |= {
            'yardstick_nodes': provenance.node_rate(),
            'yardstick_reads': provenance.read_rate(size),
            'yardstick_bytes': size,
        }
        if any('look-ups' in experiment.topic.charts for experiment in suite.experiments):
            smaller = [each for each in (size >> 8, size >> 6, size >> 4, size >> 2) if each >> 20]
            setup['yardstick_curve'] = [
                *([each, provenance.read_rate(each)] for each in smaller),
                [size, setup['yardstick_reads']],
            ]
        store.save()


def close_store(store: Store, progress: Progress) -> Results:
    answers.cross_check(store.results.runs)
    if progress.elapsed > STEADY_SECONDS:
        store.results.setup['yardstick_nodes_after'] = provenance.node_rate()
    store.results.complete = True
    store.results.elapsed_seconds += round(progress.elapsed, 1)
    store.save()
    progress.clear()
    return store.results


def estimates(jobs: list[Job]) -> dict[int, float]:
    """The seconds that each job of a whole suite may take, by its place."""
    counts = Counter(job.experiment.topic.name for job in jobs)
    return {job.place: job.experiment.seconds / counts[job.experiment.topic.name] for job in jobs}


def forecast(suite: Suite, jobs: list[Job], left: list[Job]) -> str:
    share = estimates(jobs)
    expected = sum(share[job.place] for job in left)
    longest = sum(job.timeout * len(job.instances) for job in left if job.experiment.topic.name != TABLES)
    if all(experiment.seconds for experiment in suite.experiments):
        how_long = f'about {duration_text(min(expected, longest) + OVERHEAD_SECONDS)} on two cores'
    else:
        how_long = (
            f'about {duration_text(longest + OVERHEAD_SECONDS)} at worst, if every run hits its time limit'
        )
    part = f'{len(left):,} of ' if len(left) < len(jobs) else ''
    return f'Suite {suite.name}: {part}{plural(len(jobs), "run")} to do; {how_long}.'


def is_supported(isa: str) -> bool:
    return (
        not isa
        or not subprocess.run(
            [str(program()), 'heuristic', 'list'],
            capture_output=True,
            env=os.environ | {'SEARCHBENCH_ISA': isa},
        ).returncode
    )


def runnable_jobs(suite: Suite, settings: Settings, progress: Progress) -> list[Job]:
    lacking = {isa for isa in {experiment.isa for experiment in suite.experiments} if not is_supported(isa)}
    for isa in sorted(lacking):
        progress.say(f'This machine has no code path {isa}; the experiments that ask for it are left out.')
    if suite.left_out:
        progress.say(f'Left out, since {OUTSIDE} is not set: {", ".join(suite.left_out)}.')
    return [job for job in plan(suite, settings) if job.experiment.isa not in lacking]


def run_experiment(
    store: Store, group: list[Job], settings: Settings, seconds_left: dict[int, float], progress: Progress
) -> None:
    experiment = group[0].experiment
    progress.say(
        f'{duration_text(progress.elapsed):>7}  {experiment.topic.title} ({plural(len(group), "run")})'
    )
    for building in table_jobs(
        group, settings, timed=False
    ):  # no search waits for one, whatever the cache held
        ask(*building.arguments, '--quiet')
    # Targets are judged by the machine's speed at the time.
    rate = provenance.node_rate() if store.results.targets or experiment.reference_clock else None
    scale = provenance.REFERENCE_RATE / rate if rate and experiment.reference_clock else 1
    for job in group:
        progress.starting(job, len(seconds_left), sum(seconds_left.values()))
        run = measure(replace(job, timeout=round(job.timeout * scale, 6)))
        run.yardstick = rate
        store.add(run)
        progress.ended(run)
        del seconds_left[job.place]


def own_jobs(jobs: list[Job], settings: Settings) -> list[Job]:
    return shards.share(jobs, settings.shard) if settings.shard else jobs


def run_suite(folder: Path, suite: Suite, settings: Settings, fresh: bool, progress: Progress) -> Results:
    jobs = runnable_jobs(suite, settings, progress)
    store = open_store(folder, suite, jobs, settings, fresh, progress)
    recorded = {run.place for run in store.results.runs}
    left = [job for job in own_jobs(jobs, settings) if job.place not in recorded]
    if recorded:
        progress.say(f'Going on after {plural(len(recorded), "recorded run")}.')
    progress.say(forecast(suite, jobs, left))
    take_yardstick(store, suite, settings)
    store.results.elapsed_seconds = round(
        sum(run.process_seconds + sum(run.process_samples) for run in store.results.runs), 1
    )
    share = estimates(jobs)
    seconds_left = {job.place: share[job.place] for job in left}
    for _, group in itertools.groupby(left, lambda job: job.experiment.topic.name):
        run_experiment(store, list(group), settings, seconds_left, progress)
    return close_store(store, progress)
