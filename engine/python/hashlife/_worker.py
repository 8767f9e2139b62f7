"""What a worker of the cluster does with its patterns."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from distributed import get_worker

from . import _core

Record = dict[str, Any]
Item = TypeVar("Item")

# A task hands back what it has after this many records, and between patterns after this long.
MOST_RECORDS = 10_000
SECONDS_PER_TASK = 0.2


@dataclass(frozen=True)
class Request:
    command: Literal["batch", "analyze", "totals"]
    rule: str | None
    timeout: float | None
    memory: int | None
    threads: int
    generations: list[str] = field(default_factory=list)
    until: str | None = None
    # Totals need not time a pattern that settles sooner.
    least_lifespan: int = 0


@dataclass(frozen=True)
class Job:
    """A pattern or a run of soups, and what has been done of it."""

    source: _core.Source
    records: int = 0
    seconds: float = 0


@dataclass(frozen=True)
class RuleFile:
    name: str
    data: bytes


@dataclass(frozen=True)
class Parcel(Generic[Item]):
    """Dask would search a bare list for references to other tasks."""

    items: list[Item]


@dataclass(frozen=True)
class Answer:
    records: list[Record]
    more: bool = False
    seconds: float = 0


def unchanged(parcel: Parcel[RuleFile]) -> Parcel[RuleFile]:
    return parcel


def evaluate(jobs: Parcel[Job], rule_files: Parcel[RuleFile], request: Request) -> list[Answer]:
    """Answers the first of the jobs, and as many more as it can quickly."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def stop_if_unwanted() -> None:
        if task.state == "cancelled":
            raise CancelledError

    # Dask pauses a worker well before its limit.
    share = (worker.memory_manager.memory_limit or 0) // (2 * worker.state.nthreads)
    universe = _core.Universe(request.memory or share, request.threads)
    answers: list[Answer] = []
    end = time.monotonic() + SECONDS_PER_TASK
    records = 0
    with tempfile.TemporaryDirectory(dir=worker.local_directory) as folder:
        copies = {Path(folder, Path(rule.name).name): rule for rule in rule_files.items}
        for path, rule in copies.items():
            path.write_bytes(rule.data)
        for job in jobs.items:
            answers.append(answer(universe, job, request, folder, stop_if_unwanted))
            last = answers[-1].records[-1]
            if error := last.get("error"):
                for copy, rule in copies.items():
                    last["error"] = error = error.replace(str(copy), rule.name)
            records += len(answers[-1].records)
            if time.monotonic() > end or records >= MOST_RECORDS:
                break
    return answers


def answer(
    universe: _core.Universe, job: Job, request: Request, folder: str, poll: Callable[[], None]
) -> Answer:
    start = time.monotonic()
    timeout = request.timeout and request.timeout - job.seconds
    records, more = _core.records(
        universe, job.source, request, folder, timeout, job.records, MOST_RECORDS, poll
    )
    return Answer(records, more, time.monotonic() - start)
