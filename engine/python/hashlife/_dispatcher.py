"""Deals the patterns of a batch out to a cluster, and gathers the answers in order."""

from __future__ import annotations

import os
import zipfile
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker, as_completed

from . import _core, _worker
from ._batch import Paths, check_timeout, listed
from ._worker import Answer, Job, Parcel, Record, Request, RuleFile

# A task costs milliseconds, so quick jobs travel together.
MOST_JOBS_PER_TASK = 128
BYTES_PER_TASK = 1 << 20
# How far the cluster may run ahead of the job whose turn it is.
TASKS_PER_THREAD = 4
JOBS_PER_THREAD = 1024
MOST_BYTES = 1 << 30
BYTES_PER_RECORD = 1000
# As the engine's limit.
MOST_RULE_BYTES = 64 << 20


def rule_files_in(folder: Path) -> list[RuleFile]:
    """Those of a folder. In a zip archive they may lie anywhere, and the folder's own come last."""
    for archive in (folder, *folder.parents):
        if archive.suffix.lower() == ".zip" and zipfile.is_zipfile(archive):
            return sorted(
                rule_files_in_archive(archive), key=lambda file: Path(file.name).parent == folder
            )
    return [
        RuleFile(str(path), path.read_bytes())
        for path in folder.glob("*.rule")
        if path.is_file() and os.access(path, os.R_OK)
    ]


def rule_files_in_archive(path: Path) -> Iterator[RuleFile]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.filename.endswith(".rule") and member.file_size <= MOST_RULE_BYTES:
                # The patterns that need a file which cannot be read say that their rule is unknown.
                with suppress(zipfile.BadZipFile, RuntimeError):
                    yield RuleFile(f"{path}/{member.filename}", archive.read(member))


class Dispatcher:
    """Jobs go by their numbers in the batch."""

    def __init__(
        self,
        client: Client,
        batch: _core.Batch,
        request: Request,
        rules: Paths,
        soups_per_job: int = 1,
    ) -> None:
        self.rules = [Path(folder) for folder in listed(rules)]
        # Mistakes show here, and not on each worker.
        _core.check_request(request, self.rules)
        _core.Universe(request.memory, request.threads)
        check_timeout(request.timeout)
        self.client = client
        self.request = request
        self.sources = iter(lambda: batch.next(soups_per_job), None)
        self.upcoming: _core.Source | None = None
        self.threads = max(sum(client.nthreads().values()), 8)
        self.rule_files = lru_cache(maxsize=64)(self.send_rule_files)
        self.read = 0
        self.jobs: dict[int, Job] = {}
        self.done: dict[int, Answer] = {}
        self.held_bytes = 0
        self.tasks: dict[Future[list[Answer]], list[int]] = {}
        self.finished = as_completed(loop=client.loop)
        self.jobs_per_task = 1
        # Dask blames all of a worker's tasks for its death, so these each run again alone.
        self.suspects: list[int] = []
        self.alone: int | None = None

    def records(self) -> Iterator[Record]:
        with closing(self.answers()) as answers:
            for _, answer in answers:
                yield from answer.records

    def answers(self) -> Generator[tuple[_core.Source, Answer], None, None]:
        try:
            self.upcoming = next(self.sources, None)
            number = 0
            while number < self.read or self.upcoming:
                answer = self.wait_for(number)
                job = self.jobs[number]
                yield job.source, answer
                if answer.more:
                    self.jobs[number] = replace(
                        job,
                        records=job.records + len(answer.records),
                        seconds=job.seconds + answer.seconds,
                    )
                    self.submit([number])
                else:
                    self.held_bytes -= self.jobs.pop(number).source._bytes
                    number += 1
        finally:
            for task in self.tasks:
                task.release()

    def wait_for(self, number: int) -> Answer:
        while True:
            while self.upcoming and self.has_room(number):
                self.send_more(self.upcoming._folder)
            if number in self.done:
                answer = self.done.pop(number)
                self.held_bytes -= len(answer.records) * BYTES_PER_RECORD
                return answer
            if not self.tasks:
                self.alone = self.suspects.pop(0)
                self.submit([self.alone])
            self.collect(next(self.finished))

    def has_room(self, number: int) -> bool:
        return self.read == number or (
            self.read < number + JOBS_PER_THREAD * self.threads
            and len(self.tasks) < TASKS_PER_THREAD * self.threads
            and self.held_bytes < MOST_BYTES
            and not self.suspects
            and self.alone is None
        )

    def send_more(self, folder: str | None) -> None:
        """A task's jobs are of one folder, and so have the same rule files."""
        first = self.read
        full = self.held_bytes + BYTES_PER_TASK
        while (
            self.upcoming
            and self.upcoming._folder == folder
            and self.read < first + self.jobs_per_task
            and self.held_bytes < full
        ):
            self.jobs[self.read] = Job(self.upcoming)
            self.held_bytes += self.upcoming._bytes
            self.read += 1
            self.upcoming = next(self.sources, None)
        self.submit(list(range(first, self.read)))

    def submit(self, numbers: list[int]) -> None:
        jobs = [self.jobs[number] for number in numbers]
        task = self.client.submit(
            _worker.evaluate,
            Parcel(jobs),
            self.rule_files(jobs[0].source._folder),
            self.request,
            pure=False,
            priority=-numbers[0],
        )
        self.tasks[task] = numbers
        self.finished.add(task)

    def send_rule_files(self, beside: str | None) -> Any:
        folders = reversed(self.rules if beside is None else [Path(beside), *self.rules])
        files = {Path(file.name).name: file for folder in folders for file in rule_files_in(folder)}
        parcel = Parcel(list(files.values()))
        # A task, not scattered data, so that the scheduler can make it again if its worker dies.
        return self.client.submit(_worker.unchanged, parcel) if files else parcel

    def collect(self, task: Future[list[Answer]]) -> None:
        numbers = self.tasks.pop(task)
        alone, self.alone = self.alone, None
        try:
            answers = task.result()
        except KilledWorker:
            if len(numbers) == 1 and alone is None:
                self.suspects += numbers
                return
            answers = []
            if alone is not None:
                cause = "each worker that took this file died"
                record = _core.failure_record(self.jobs[alone].source, self.request, cause)
                answers.append(Answer([record]))
        for number, answer in zip(numbers, answers, strict=False):
            self.done[number] = answer
            self.held_bytes += len(answer.records) * BYTES_PER_RECORD
        for number in numbers[len(answers) :]:
            self.submit([number])
        seconds = sum(answer.seconds for answer in answers)
        if answers and seconds:
            fitting = int(len(answers) * _worker.SECONDS_PER_TASK / 4 / seconds)
            self.jobs_per_task = max(1, min(fitting, 2 * self.jobs_per_task, MOST_JOBS_PER_TASK))
