"""Conway's Life and its relatives, exactly, at any generation."""

from typing import NamedTuple

from ._batch import Total, Totals, sources, totals
from ._core import Pattern, Source, Universe, __version__, default_universe

__all__ = [
    "Analysis",
    "Pattern",
    "Source",
    "Total",
    "Totals",
    "Universe",
    "__version__",
    "from_numpy",
    "load",
    "parse",
    "sources",
    "totals",
]

load = default_universe.load
parse = default_universe.parse
from_numpy = default_universe.from_numpy


class Analysis(NamedTuple):
    """What a pattern is, in the fields of `hashlife analyze`."""

    kind: str
    period: int | None
    dx: int | None
    dy: int | None
    speed: str | None
    settles_at: int | None
    population: int | None
    apgcode: str | None
    growth: str | None
    looked_until: int | None
    census: dict[str, int]
