"""Runs a suite into the folder of a label, going on from where a killed benchmark stopped."""
import itertools
import os
import subprocess
from collections import Counter
from pathlib import Path

from benchmark import answers, provenance
from benchmark.home import ask, program
from benchmark.measure import measure
from benchmark.plan import TABLES_TOPIC, Job, Settings, digest, plan
from benchmark.progress import Progress
from benchmark.quantities import duration_text, plural
from benchmark.results import TABLES, Results, Store
from benchmark.suite import Suite

OVERHEAD_SECONDS = 8  # the yardstick and the report


def open_store(
    folder: Path, suite: Suite, jobs: list[Job], settings: Settings, fresh: bool, progress: Progress
) -> Store:
    setup = provenance.describe(max(settings.threads))
    fingerprint = digest(
        [job.identity for job in jobs], [setup[key] for key in ('program', 'cpu', 'isa', 'cores')]
    )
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
            fingerprint,
        ),
        fresh,
    )
    if store.moved_to:
        progress.say(f'The earlier results are now in {store.moved_to}.')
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
        store.save()


def close_store(store: Store, progress: Progress) -> Results:
    answers.cross_check(store.results.runs)
    store.results.complete = True
    store.results.elapsed_seconds += round(progress.elapsed, 1)
    store.save()
    progress.clear()
    return store.results


def estimates(jobs: list[Job]) -> dict[str, float]:
    counts = Counter(job.experiment.topic.name for job in jobs)
    return {job.identity: job.experiment.seconds / counts[job.experiment.topic.name] for job in jobs}


def forecast(suite: Suite, jobs: list[Job], left: list[Job]) -> str:
    share = estimates(jobs)
    expected = sum(share[job.identity] for job in left)
    longest = sum(job.timeout * len(job.instances) for job in left if job.experiment.topic.name != TABLES)
    if all(experiment.seconds for experiment in suite.experiments):
        how_long = f'about {duration_text(min(expected, longest) + OVERHEAD_SECONDS)} on two cores'
    else:
        how_long = (
            f'about {duration_text(longest + OVERHEAD_SECONDS)} at worst, if every run hits its time limit'
        )
    resumed = f', of which {len(jobs) - len(left)} are already recorded' if len(left) < len(jobs) else ''
    return f'Suite {suite.name}: {plural(len(jobs), "run")}{resumed}; {how_long}.'


def restore_tables(jobs: list[Job]) -> None:
    """The cache may have been emptied since these tables' building was recorded."""
    for job in jobs:
        ask(*(word for word in job.arguments if word != '--force'), '--quiet')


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
    return [job for job in plan(suite, settings) if job.experiment.isa not in lacking]


def run_jobs(store: Store, jobs: list[Job], left: list[Job], progress: Progress) -> None:
    share = estimates(jobs)
    seconds_left = sum(share[job.identity] for job in left)
    for _, grouped in itertools.groupby(left, lambda job: job.experiment.topic.name):
        group = list(grouped)
        progress.say(
            f'{duration_text(progress.elapsed):>7}  {group[0].experiment.topic.title} '
            f'({plural(len(group), "run")})'
        )
        # Targets are judged by the machine's speed at the time.
        rate = provenance.node_rate() if store.results.targets else None
        for job in group:
            progress.starting(job, len(store.results.runs), len(jobs), seconds_left)
            run = measure(job)
            run.yardstick = rate
            store.add(run)
            progress.ended(run)
            seconds_left -= share[job.identity]


def run_suite(folder: Path, suite: Suite, settings: Settings, fresh: bool, progress: Progress) -> Results:
    jobs = runnable_jobs(suite, settings, progress)
    store = open_store(folder, suite, jobs, settings, fresh, progress)
    recorded = {run.job for run in store.results.runs}
    left = [job for job in jobs if job.identity not in recorded]
    progress.say(forecast(suite, jobs, left))
    take_yardstick(store, suite, settings)
    restore_tables([job for job in jobs if job.experiment.topic.name == TABLES and job.identity in recorded])
    store.results.elapsed_seconds = round(
        sum(run.process_seconds + sum(run.process_samples) for run in store.results.runs), 1
    )
    run_jobs(store, jobs, left, progress)
    return close_store(store, progress)
