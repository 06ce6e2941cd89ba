"""Time the built-in model beside its Python peers, on the same weights, and print Markdown.

Run from the project's root, with bench/requirements.txt installed:

    python bench/speed/run.py [--avx2] [--rounds N] [fresh] [pairs] [map] [options] [examples]

The contenders take turns within each round, and every figure is the median of the rounds.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from timing import Worker, row, run_once, table, times, worker
from workload import INTENTS, TEAMS, Workload

HERE = Path(__file__).parent
CACHE = Path.home() / ".cache" / "sayso-bench"  # for the ONNX export
SETTLE = 0.3  # seconds for the last contender's threads to stop spinning
ONE_ANSWER = """
import sys, torch
from transformers import pipeline
classify = pipeline("zero-shot-classification", model=sys.argv[1], dtype=torch.float32, device="cpu")
print(classify(sys.argv[2], sys.argv[3].split(",")))
"""


@dataclass
class Bench:
    folder: Path
    rounds: int
    env: dict[str, str]
    peer_env: dict[str, str]
    ours: Worker
    judge: str
    embedder: str
    work: Workload = field(default_factory=Workload)

    def medians(self, *contenders: Callable[[], float]) -> list[float]:
        """The first round only warms up."""
        timings: list[list[float]] = [[] for _ in contenders]
        for _ in range(1 + self.rounds):
            for seconds, contender in zip(timings, contenders, strict=True):
                time.sleep(SETTLE)
                seconds.append(contender())
        return [statistics.median(seconds[1:]) for seconds in timings]

    @contextmanager
    def peer(self, name: str, model: str) -> Iterator[Worker]:
        with worker(
            [sys.executable, HERE / "peer.py", name, model, CACHE], self.peer_env
        ) as started:
            started.time(
                texts=self.work.tickets(1), options=TEAMS, batch=4
            )  # waits until it has loaded
            yield started

    def sayso(self, *arguments: str, rows: Sequence[str] = ()) -> tuple[float, float]:
        stdin = self.folder / "rows.txt"
        stdin.write_text("".join(f"{text}\n" for text in rows))
        return run_once(
            [self.folder / "sayso", *arguments, "--provider", "local", "--no-cache"],
            self.env,
            stdin,
        )

    def fresh(self) -> None:
        text, teams = self.work.ticket(), ",".join(TEAMS)
        runs: list[list[float]] = []
        for _ in range(1 + self.rounds):
            ours = self.sayso("choice", "Which team?", teams, "--state", text)
            runs.append(
                [
                    *ours,
                    *run_once(
                        [sys.executable, "-c", ONE_ANSWER, self.judge, text, teams],
                        self.peer_env,
                    ),
                ]
            )
        seconds, memory, peer_seconds, peer_memory = map(
            statistics.median, zip(*runs[1:], strict=True)
        )
        table(
            "A fresh process, one 4-option question",
            "sayso",
            "transformers pipeline",
            "Ratio",
        )
        row(
            "Milliseconds",
            1000 * seconds,
            1000 * peer_seconds,
            times(peer_seconds / seconds),
        )
        row("Peak memory, MB", memory, peer_memory, times(peer_memory / memory))

    def pairs(self) -> None:
        table(
            "Pairs a second",
            "sayso",
            "ONNX Runtime",
            "PyTorch",
            "Over ONNX Runtime",
            "Mean change in log-odds",
        )
        with (
            self.peer("onnxruntime", self.judge) as onnx,
            self.peer("pytorch", self.judge) as torch,
        ):
            for tokens, count, batches in [
                (30, 24, [1]),
                (30, 128, [16, 64]),
                (400, 3, [1]),
                (400, 6, [2, 6]),
            ]:
                pairs = self.work.pairs(self.judge, count, tokens)
                single = batches == [1]
                # Each peer is credited with its best batch size.
                ours, *peers = self.medians(
                    partial(self.ours.time, pairs=pairs, batch=1 if single else count),
                    *(
                        partial(peer.time, pairs=pairs, batch=size)
                        for peer in (onnx, torch)
                        for size in batches
                    ),
                )
                onnx_best, torch_best = (
                    min(peers[: len(batches)]),
                    min(peers[len(batches) :]),
                )
                change = statistics.mean(
                    abs(a - b)
                    for a, b in zip(self.ours.log_odds, onnx.log_odds, strict=True)
                )
                name = f"{tokens} tokens, {'one at a time' if single else 'in bulk'}"
                row(
                    name,
                    count / ours,
                    count / onnx_best,
                    count / torch_best,
                    times(onnx_best / ours),
                    f"{change:.3f}",
                )

    def map(self) -> None:
        rows = self.work.tickets(100)
        with self.peer("onnxruntime", self.judge) as onnx:
            ours, peer = self.medians(
                lambda: self.sayso(
                    "map", "choice", "Which team?", ",".join(TEAMS), rows=rows
                )[0],
                partial(onnx.time, texts=rows, options=TEAMS, batch=32),
            )
        table(
            "Rows a second",
            "sayso map, whole process",
            "ONNX Runtime, already loaded",
            "Ratio",
        )
        row(
            f"{len(rows)} rows, 4 options",
            len(rows) / ours,
            len(rows) / peer,
            times(peer / ours),
        )

    def options(self) -> None:
        with self.peer("pipeline", self.judge) as pipeline:
            ours, peer = self.medians(
                lambda: self.ours.time(texts=self.work.tickets(2), options=INTENTS) / 2,
                lambda: (
                    pipeline.time(texts=self.work.tickets(2), options=INTENTS, batch=32)
                    / 2
                ),
            )
        table("Milliseconds, warm", "sayso", "transformers pipeline", "Ratio")
        row(
            f"One {len(INTENTS)}-option question",
            1000 * ours,
            1000 * peer,
            times(peer / ours),
        )

    def examples(self) -> None:
        rows, examples = self.work.tickets(3000), self.folder / "examples.csv"
        examples.write_text(self.work.examples(5))
        question = [
            "map",
            "choice",
            "What does the customer want?",
            ",".join(INTENTS),
            "--examples",
            str(examples),
        ]
        with self.peer("sentences", self.embedder) as sentences:
            ours, peer = self.medians(
                lambda: self.sayso(*question, rows=rows)[0],
                partial(sentences.time, texts=rows, batch=64),
            )
        table(
            "Rows a second",
            "sayso map --examples, whole process",
            "sentence-transformers, already loaded",
            "Ratio",
        )
        row(
            f"{len(rows):,} rows, {len(INTENTS)} options",
            len(rows) / ours,
            len(rows) / peer,
            times(peer / ours),
        )


def main() -> None:
    # A child's peak memory starts at its parent's, so "fresh" runs first, while this process is small.
    parts = ["fresh", "pairs", "map", "options", "examples"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "parts", nargs="*", help=f"any of {', '.join(parts)}; all by default"
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--avx2",
        action="store_true",
        help="keep every contender to AVX2; needs Linux and cc",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no part is called {unknown.pop()}")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(
            ["go", "build", "-o", folder, "./cmd/sayso", "./bench/speed/worker"],
            check=True,
        )
        env = os.environ | {"SAYSO_HOME": str(folder / "home")}
        peer_env = env | {
            "HF_HUB_OFFLINE": "1",
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            "TRANSFORMERS_VERBOSITY": "error",
        }
        if arguments.avx2:
            subprocess.run(
                [
                    "cc",
                    "-shared",
                    "-fPIC",
                    "-o",
                    folder / "hide.so",
                    HERE / "hide_avx512.c",
                ],
                check=True,
            )
            env["SAYSO_KERNEL"], peer_env["LD_PRELOAD"] = (
                "avx2",
                str(folder / "hide.so"),
            )
        with worker([folder / "worker"], env) as ours:
            found = json.loads(ours.read())
            print(
                f"{os.cpu_count()} cores, {found['kernel']} kernels, medians of {arguments.rounds} rounds."
            )
            bench = Bench(
                folder,
                arguments.rounds,
                env,
                peer_env,
                ours,
                found["judge"],
                found["embedder"],
            )
            for part in parts:
                if part in (arguments.parts or parts):
                    getattr(bench, part)()


if __name__ == "__main__":
    main()
