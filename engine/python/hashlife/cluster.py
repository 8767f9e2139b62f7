"""`hashlife batch` and `analyze` on Dask's distributed scheduler. No disk need be shared."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import SupportsIndex

from distributed import Client

from ._batch import Paths, Totals, batch_of, listed, text_or_none, totals_of
from ._dispatcher import Dispatcher
from ._worker import Record, Request

__all__ = ["Record", "analyze", "batch", "totals"]

# Some tenths of a second, beside which the cost of a task is small.
_SOUPS_PER_JOB = 4096


def batch(
    client: Client,
    paths: Paths = (),
    generations: SupportsIndex | str | Iterable[SupportsIndex | str] = (),
    *,
    soups: str | None = None,
    count: int | None = None,
    symmetry: str = "C1",
    rule: str | None = None,
    rules: Paths = (),
    timeout: float | None = None,
    memory: int | None = None,
    threads: int = 1,
) -> Iterator[Record]:
    """Yields the records of `hashlife batch --format json`, in the same order.

    Files and folders are read on this machine. `generations` are numbers, or text as after -g.
    `timeout`, `memory` and `threads` are for each pattern.
    """
    wanted = [str(item) for item in listed(generations)]
    request = Request("batch", rule, timeout, memory, threads, wanted)
    return Dispatcher(client, batch_of(paths, soups, count, symmetry), request, rules).records()


def analyze(
    client: Client,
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
    threads: int = 1,
) -> Iterator[Record]:
    """As batch(), for the records of `hashlife analyze`."""
    request = Request("analyze", rule, timeout, memory, threads, until=text_or_none(until))
    return Dispatcher(client, batch_of(paths, soups, count, symmetry), request, rules).records()


def totals(
    client: Client,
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
    threads: int = 1,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Totals:
    """As hashlife.totals(), with which it can share a checkpoint."""
    request = Request("totals", rule, timeout, memory, threads, until=text_or_none(until))
    search = batch_of(paths, soups, count, symmetry)
    search.start_totals(request.until, rule, listed(rules), checkpoint)
    # A time limit is for each soup, and a worker can keep it only for a whole job.
    dispatcher = Dispatcher(client, search, request, rules, 1 if timeout else _SOUPS_PER_JOB)
    try:
        with closing(dispatcher.answers()) as answers:
            for source, answer in answers:
                search.add_totals(source, answer.records[0]["totals"])
                dispatcher.request = replace(request, least_lifespan=search.least_lifespan())
    finally:
        search.save_totals()
    return totals_of(search)
