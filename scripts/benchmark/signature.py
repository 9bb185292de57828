"""A checksum of the node counts of completed iterations, the same on any machine and thread count."""
import os
import tempfile

from benchmark import suite
from benchmark.home import BENCH, Failure
from benchmark.measure import measure
from benchmark.plan import Settings, digest, plan
from benchmark.progress import Progress
from benchmark.results import TABLES


def expected() -> str:
    return (BENCH / 'signature.txt').read_text().strip()


def compute(settings: Settings, progress: Progress) -> str:
    counts = []
    with tempfile.TemporaryDirectory(prefix='searchbench-') as cache:
        os.environ['SEARCHBENCH_CACHE'] = cache
        for job in plan(suite.read('signature', []), settings):
            run = measure(job)
            progress.ended(run)
            if not run.finished:
                raise Failure(
                    f'no signature: {run.solver} on {run.instance} ended with {run.note or run.status}'
                )
            if run.experiment != TABLES:
                counts.append(
                    (run.instance, run.algo, run.heuristic, run.complete_expanded, run.complete_generated)
                )
    return digest(counts)
