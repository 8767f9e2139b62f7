"""Conway's Life and its relatives, exactly, at any generation."""

from ._batch import Total, Totals, sources, totals
from ._core import Pattern, Source, Universe, __version__, default_universe
from ._plot import plot
from ._results import Analysis, Match, Object

__all__ = [
    "Analysis",
    "Match",
    "Object",
    "Pattern",
    "Source",
    "Total",
    "Totals",
    "Universe",
    "__version__",
    "empty",
    "from_cells",
    "from_numpy",
    "load",
    "parse",
    "plot",
    "sources",
    "totals",
]

load = default_universe.load
parse = default_universe.parse
from_cells = default_universe.from_cells
from_numpy = default_universe.from_numpy
empty = default_universe.empty
