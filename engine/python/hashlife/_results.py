"""What the questions that are asked of a pattern give."""

from typing import NamedTuple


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
    engine: str | None = None
    engine_period: int | None = None
    regular_from: int | None = None
    min_population: int | None = None
    max_population: int | None = None
    heat: float | None = None
    rotor: int | None = None
    stator: int | None = None
    volatility: float | None = None


class Object(NamedTuple):
    """One of the things that a pattern is made of. Cells that do not repeat have no period."""

    x: int
    y: int
    width: int
    height: int
    apgcode: str | None
    name: str | None
    period: int | None
    # The generations since it last had the shape of its apgcode.
    phase: int | None
    dx: int
    dy: int
    direction: str | None


class Match(NamedTuple):
    """The box of a copy of `small.advance(phase)`, after `flip_x()` if flipped and `rotate()`."""

    x: int
    y: int
    width: int
    height: int
    phase: int
    flipped: bool
    quarter_turns: int
