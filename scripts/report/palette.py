"""One colour for each algorithm, from Okabe and Ito's set for colour-blind readers.

Several curves of one algorithm are shades of its colour, and differ in symbol too.
"""
import itertools

from report.gnuplot import Curve
from report.summary import Series

COLOURS = {
    'bfs': '#e69f00',
    'iddfs': '#56b4e9',
    'astar': '#009e73',
    'hdastar': '#cc79a7',
    'idastar': '#0072b2',
    'textbook': '#000000',
    'auto': '#332288',
    'rival': '#d55e00',
}
# Curves of the graph commands, from Paul Tol's muted set, so that none is taken for an algorithm above.
OTHERS = ('#882255', '#999933', '#44aa99', '#332288', '#cc6677', '#117733', '#aa4499')
GREY = '#777777'
SYMBOLS = (9, 11, 13, 5, 7, 15)  # all filled: open ones mark limits


def shade(colour: str, place: int, count: int) -> str:
    """From darker to lighter."""
    amount = -0.3 + 0.75 * place / (count - 1) if count > 1 else 0
    channels = bytes.fromhex(colour[1:])
    return '#' + bytes(round(each + amount * (255 - each if amount > 0 else each)) for each in channels).hex()


def curves_for(series: Series) -> dict[str, Curve]:
    """An empty curve for each group of runs."""
    algos = ['bfs' if runs[0].arguments[:1] == ['census'] else runs[0].algo for runs in series.values()]
    others = itertools.cycle(OTHERS)
    curves = {}
    for place, (name, algo) in enumerate(zip(series, algos)):
        colour = (
            shade(COLOURS[algo], algos[:place].count(algo), algos.count(algo))
            if algo in COLOURS
            else next(others)
        )
        symbol = [*COLOURS].index(algo) - algos[:place].count(algo) if algo in COLOURS else place
        curves[name] = Curve(name, colour, [], symbol=SYMBOLS[symbol % len(SYMBOLS)])
    return curves
