"""Many patterns at once: from files of one or many, folders, zip archives and seeds."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, SupportsIndex

from . import _core

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass(frozen=True)
class Total:
    """How often one object was found, and the first pattern that gave it."""

    apgcode: str
    name: str | None
    count: int
    first: str


@dataclass(frozen=True)
class Totals:
    """What `hashlife analyze --totals` prints."""

    patterns: int
    objects: list[Total]
    # Each pattern that grows, is undecided or failed, and which of those.
    uncounted: list[tuple[str, str]]
    longest_lived: list[tuple[str, int]]

    @property
    def census(self) -> dict[str, int]:
        return {total.apgcode: total.count for total in self.objects}


def sources(
    paths: Paths = (), *, soups: str | None = None, count: int | None = None, symmetry: str = "C1"
) -> Iterator[_core.Source]:
    """Yields each pattern that `hashlife batch` would take, in the same order, to be loaded."""
    batch = batch_of(paths, soups, count, symmetry)
    return iter(lambda: batch.next(1), None)


def totals(
    paths: Paths = (),
    *,
    soups: str | None = None,
    count: int | None = None,
    symmetry: str = "C1",
    until: SupportsIndex | str | None = None,
    rule: str | None = None,
    rules: Paths = (),
    timeout: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Totals:
    """One census of them all, on every core. The same call goes on from its `checkpoint`."""
    check_timeout(timeout)
    batch = batch_of(paths, soups, count, symmetry)
    batch.start_totals(text_or_none(until), rule, listed(rules), checkpoint)
    batch.run_totals(timeout, memory, threads)
    return totals_of(batch)


def batch_of(paths: Paths, soups: str | None, count: int | None, symmetry: str) -> _core.Batch:
    if soups is not None and count is not None:
        return _core.Batch(listed(paths), (soups, count, symmetry))
    if soups is not None or count is not None:
        raise ValueError("soups= and count= go together")
    return _core.Batch(listed(paths), None)


def totals_of(batch: _core.Batch) -> Totals:
    patterns, objects, uncounted, longest_lived = batch.totals()
    return Totals(patterns, [Total(*fields) for fields in objects], uncounted, longest_lived)


def check_timeout(timeout: float | None) -> None:
    if timeout is not None and not timeout > 0:
        raise ValueError("the timeout must be above 0 seconds")


def text_or_none(value: object) -> str | None:
    return None if value is None else str(value)


def listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]
