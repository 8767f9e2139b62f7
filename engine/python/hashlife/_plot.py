"""Charts of population against generation."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Literal

from . import _core
from ._core import Pattern


class Svg(str):
    """The text of an SVG file. A notebook shows it as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def plot(
    patterns: Pattern | Mapping[str, Pattern],
    generations: str | Iterable[int],
    path: str | PathLike[str] | None = None,
    *,
    title: str | None = None,
    log: Literal["x", "y", "xy", "none"] | None = None,
    divide: Literal["t", "t^2"] | None = None,
    region: tuple[int, int, int, int] | None = None,
    live: bool = False,
    timeout: float | None = None,
) -> Svg:
    """What `hashlife plot` draws, for a pattern or for several by name.

    After a timeout or Ctrl-C, `path` still gets the chart so far.
    """
    named = [("", patterns)] if isinstance(patterns, Pattern) else list(patterns.items())
    if not named or not all(isinstance(pattern, Pattern) for _, pattern in named):
        raise ValueError("a plot needs a pattern, or a dict of patterns by name")
    if log not in (None, "x", "y", "xy", "none") or divide not in (None, "t", "t^2"):
        raise ValueError("log is 'x', 'y', 'xy' or 'none', and divide is 't' or 't^2'")
    charts: list[str] = []
    power = (None, "t", "t^2").index(divide)
    try:
        _core.plot(named, generations, title, log, power, region, live, timeout, charts.append)
    finally:
        if charts and path is not None:
            Path(path).write_text(charts[0], encoding="utf-8")
    return Svg(charts[0])
