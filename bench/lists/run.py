"""Time `sayso map` beside its peers on one stand-in server, and print Markdown.

Run from the project's root, with bench/lists/requirements.txt installed:

    python bench/lists/run.py
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

QUESTION = "Is this a complaint?"
LATENCY = 0.25
ULTRALIGHTSPEED = """
import os, sys
from jev_ultralightspeed import classify
for answer in classify(sys.stdin.read().splitlines(), sys.argv[1], url=os.environ["JEV_URL"]):
    print(answer.item)
"""


@dataclass(frozen=True)
class Limits:
    name: str
    requests: float = 0  # a second; 0 means no limit
    tokens: float = 0


LIMITS = (
    Limits("1,200 requests a minute, 250,000 tokens a second", 20, 250_000),
    Limits("80 requests and 100,000 tokens a second", 80, 100_000),
    Limits("none"),
)


@dataclass
class Server:
    url: str
    asked: dict[str, int] = field(default_factory=dict)  # filled once it has stopped


@dataclass(frozen=True)
class Bench:
    folder: Path
    rows: list[str]

    def build(self) -> None:
        packages = ["./cmd/sayso", "./bench/lists/standin"]
        subprocess.run(
            ["go", "build", "-o", f"{self.folder}{os.sep}", *packages], check=True
        )

    @property
    def sayso(self) -> list[str]:
        return [str(self.folder / "sayso"), "map", QUESTION]

    @contextmanager
    def serve(self, limits: Limits, failing: float = 0) -> Iterator[Server]:
        command = [
            str(self.folder / "standin"),
            f"-latency={LATENCY}s",
            f"-requests={limits.requests}",
            f"-tokens={limits.tokens}",
            f"-fail={failing}",
        ]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as process:
            assert process.stdout
            server = Server(process.stdout.readline().strip())
            yield server
            server.asked = json.loads(process.communicate()[0])

    def environment(self, server: Server) -> dict[str, str]:
        """An empty home, so no cache and no real key. The peers take the URL under their own name."""
        home = tempfile.mkdtemp(dir=self.folder)
        return {
            "HOME": home,
            "SAYSO_HOME": home,
            "TYPESAFE_API_KEY": "stand-in",
            "TYPESAFE_BASE_URL": server.url,
            "JEV_URL": server.url + "/v1/systemone",
        }

    def input(self, count: int) -> Path:
        path = self.folder / f"{count}.txt"
        path.write_text("".join(row + "\n" for row in self.rows[:count]))
        return path

    def run(
        self, command: list[str], count: int, environment: dict[str, str]
    ) -> tuple[float, list[str]]:
        """Return the rows a second, start-up included, and the lines printed."""
        with self.input(count).open() as rows:
            started = time.perf_counter()
            done = subprocess.run(
                command,
                stdin=rows,
                env=environment,
                capture_output=True,
                text=True,
                check=False,
            )
            seconds = time.perf_counter() - started
        if done.returncode:
            sys.exit(
                f"{Path(command[0]).name} exited {done.returncode}: {done.stderr[-500:]}"
            )
        return count / seconds, done.stdout.splitlines()

    def run_sayso(self, environment: dict[str, str]) -> float:
        rate, printed = self.run(self.sayso, len(self.rows), environment)
        if printed != [
            f"{row}\t{'no' if zlib.crc32(row.encode()) % 2 else 'yes'}\t0.90"
            for row in self.rows
        ]:
            sys.exit("sayso lost, repeated, moved or misanswered a row")
        return rate

    def run_peer(self, command: list[str], count: int, limits: Limits) -> float:
        with self.serve(limits) as server:
            return self.run(
                command, min(count, len(self.rows)), self.environment(server)
            )[0]


def make_rows(count: int) -> list[str]:
    pick = random.Random(1).choice
    things = (
        "kettle",
        "invoice",
        "parcel",
        "login page",
        "refund",
        "charger",
        "sofa",
        "app",
    )
    events = (
        "arrived late",
        "works well",
        "broke on day two",
        "was easy to set up",
        "never came",
        "looks great",
    )
    endings = ("thanks", "please call me", "not happy", "would buy again", "what now?")
    return [
        f"Order {n}: the {pick(things)} {pick(events)}, {pick(endings)}"
        for n in range(count)
    ]


def allowed_rate(rows: int, limits: Limits, asked: dict[str, int]) -> float | None:
    """The best that the limits allow for these requests, with the first second's worth sent at once."""
    if not limits.requests:
        return None
    waiting = (
        max(asked["requests"] / limits.requests, asked["tokens"] / limits.tokens) - 1
    )
    return rows / (max(waiting, 0) + LATENCY)


def print_speeds(bench: Bench, peer_seconds: int) -> None:
    jgrep = [str(Path(sys.executable).with_name("jgrep")), QUESTION]
    ultralightspeed = [sys.executable, "-c", ULTRALIGHTSPEED, QUESTION]
    print(
        "| Limits | sayso | jev-ultralightspeed | jev-grep | sayso ÷ faster peer | sayso ÷ what the limits allow |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for limits in LIMITS:
        with bench.serve(limits) as server:
            ours = bench.run_sayso(bench.environment(server))
        packed = bench.run_peer(ultralightspeed, 500 * peer_seconds, limits)
        single = bench.run_peer(
            jgrep, int(min(limits.requests or 120, 120)) * peer_seconds, limits
        )
        allowed = allowed_rate(len(bench.rows), limits, server.asked)
        share = f"{ours / allowed:.0%}" if allowed else "n/a"
        lead = ours / max(packed, single)
        print(
            f"| {limits.name} | {ours:,.0f} | {packed:,.0f} | {single:,.0f} | {lead:.1f}x | {share} |",
            flush=True,
        )
    print(
        f"\nRows a second. sayso answers {len(bench.rows):,} rows; each peer, about {peer_seconds} s worth of them.\n"
    )


def print_recovery(bench: Bench) -> None:
    with bench.serve(LIMITS[-1], failing=0.1) as server:
        rate = bench.run_sayso(bench.environment(server))
    again = server.asked["sent"] - server.asked["requests"]
    print(
        f"- With 10% of requests failing: every row once and in order, {rate:,.0f} a second, {again} retries."
    )

    with bench.serve(LIMITS[0]) as server, bench.input(len(bench.rows)).open() as rows:
        environment = bench.environment(server)
        with subprocess.Popen(
            bench.sayso, stdin=rows, stdout=subprocess.PIPE, env=environment
        ) as first:
            assert first.stdout
            for _ in range(len(bench.rows) // 2):
                first.stdout.readline()
            first.kill()
        bench.run_sayso(environment)
    repeated = max(server.asked["questions"] - len(bench.rows), 0)
    print(
        f"- Killed half way and rerun: every row once and in order; at most {repeated:,} rows were sent in a new request."
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument(
        "--peer-seconds",
        type=int,
        default=15,
        help="give each peer about this long's worth of rows",
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), make_rows(arguments.rows))
        bench.build()
        print_speeds(bench, arguments.peer_seconds)
        print_recovery(bench)


if __name__ == "__main__":
    main()
