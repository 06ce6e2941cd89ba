"""Timing processes, and printing what they took as Markdown tables."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)  # in the unit of ru_maxrss


@dataclass
class Worker:
    """A warm process that times the jobs that it is sent."""

    process: subprocess.Popen[str]
    log_odds: list[float] = field(default_factory=list)  # of the last job

    def read(self) -> str:
        assert self.process.stdout
        return self.process.stdout.readline() or sys.exit(
            f"{self.process.args!r} stopped"
        )

    def time(self, **job: object) -> float:
        print(json.dumps(job), file=self.process.stdin, flush=True)
        report = json.loads(self.read())
        self.log_odds = report["log_odds"]
        return float(report["seconds"])


@contextmanager
def worker(command: Sequence[str | Path], env: Mapping[str, str]) -> Iterator[Worker]:
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env
    ) as process:
        yield Worker(process)


def run_once(
    command: Sequence[str | Path], env: Mapping[str, str], stdin: Path | None = None
) -> tuple[float, float]:
    """Returns a whole process's seconds and peak megabytes."""
    with open(stdin or os.devnull) as source, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=source, stdout=subprocess.DEVNULL, stderr=errors, env=env
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{command[0]} failed: {errors.read()}")
    return seconds, usage.ru_maxrss / MEGABYTE


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|" + "---|" * len(headings))


def row(*cells: str | float) -> None:
    print(
        "| "
        + " | ".join(
            cell if isinstance(cell, str) else f"{cell:,.1f}" for cell in cells
        )
        + " |",
        flush=True,
    )


def times(ratio: float) -> str:
    return f"**{ratio:.1f}x**"
