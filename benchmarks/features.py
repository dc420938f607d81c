"""Each feature on small, usual and large inputs, with no baseline."""

import gc
import json
import random
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import loky
import psutil

from benchmarks.timing import command, seconds, timed
from logic.exact import reasoner
from logic.programs.interpreter import Interpreter
from muddylab import Classroom, paper_rules, parse_program, play

COMMANDS = [
    ["--help"],
    ["play", "play --children 100", "play --children 1000", "play --children 2000"],
    ["play --sight graph6.json", "play --sight graph10.json", "play --sight graph12.json"],
    ["play --sight graph20.json --mind exact", "play --mind exact", "play --hearing ring"],
    ["play --children 500 --loss 0.001", "play --puzzle eight-stamps-game"],
    ["solve sum-and-product", "solve my-number-is-50", "ask p1 --children 1000"],
    ["train --teacher occam", "train --mapping memory", "batch --teacher practice"],
    ["train --children 100 --out a.json", "play --trained a.json", "explain --trained a.json"],
    ["train --teacher play", "train --teacher play --children 12"],
    ["curve --out curve", "curve --runs 1000", "curve --children 50"],
    ["batch", "batch --games 1000000 --out a.csv", "batch --games 10000000 --out b.csv"],
    ["batch --children 1000 --games 1000", "batch --mind exact --sight graph20.json --games 100"],
    ["sweep plan.toml --out sweep", "scale --out scale"],
    [
        "rules learn tables3.rules",
        "rules learn tables5.rules",
        "rules compile tables10.rules",
        "play --rules tables10.rules",
    ],
    [
        "claims --out claims",
        "emergence --out emergence",
        "trust",
        "trust --children 20",
        "trust --out trust",
    ],
]


def random_graph(children, density, seed):
    rng, everyone = random.Random(seed), range(1, children + 1)
    return {c: [o for o in everyone if o != c and rng.random() < density] for c in everyone}


def commands():
    """Whole commands, start-up included."""
    plan = Path(__file__).parent.parent / "examples/plans/lessons.toml"
    with TemporaryDirectory() as folder, chdir(folder):
        Path("plan.toml").write_text(plan.read_text())
        for size in 6, 10, 12, 20:
            Path(f"graph{size}.json").write_text(json.dumps(random_graph(size, 0.9, 0)))
        for size in 3, 5, 10:
            Path(f"tables{size}.rules").write_text(paper_rules(size))
        cold = command("play", env={"NUMBA_CACHE_DIR": str(Path("empty").resolve())})
        yield [
            "`play`, cold: the first run, which compiles",
            seconds(cold[0]),
            f"{cold[1]:,.0f} MB",
        ]
        for line in (line for group in COMMANDS for line in group):
            seed = [] if line.startswith(("--help", "solve")) else ["--seed", 0]
            took, megabytes, out = command(*line.split(), *seed)
            if line.startswith("play") and "--loss" not in line:
                assert "exactly as logic requires" in " ".join(out.split()), line
            yield [f"`{line}`", seconds(took), f"{megabytes:,.0f} MB"]


def start_up(repeats=7):
    """The target is for `play` to take at most 1.4 times as long as the imports that it needs."""
    imports = [sys.executable, "-c", "import mesa, numba"]
    floor, _ = timed(lambda: subprocess.run(imports, check=True), repeats)
    took = sorted(command("play")[0] for _ in range(repeats))[repeats // 2]
    yield [
        "`python -c 'import mesa, numba'`",
        f"{seconds(floor)}; `play` takes {took / floor:.2f} times that",
        "",
    ]


def _exact(**settings):
    reasoner.cache_clear()
    game = play(mind="exact", **settings)
    assert game.textbook
    return game


def _program(rules):
    rng = random.Random(0)
    return "\n".join(
        f"r{i}: x{rng.randrange(50)} & ~x{rng.randrange(50)} & d{rng.randrange(i + 1)} -> d{i + 1}"
        for i in range(rules)
    )


def calls():
    """From Python, warm, each part in a fresh process so that no other's memory hides its own."""
    for part in _games, _rule_files, _classrooms:
        with loky.ProcessPoolExecutor(1) as pool:
            yield from pool.submit(lambda part=part: list(part())).result()


def _games():
    for name, work in {
        "`play()`: tutor five children and play": lambda: play(seed=0),
        "`play(100)`": lambda: play(100, seed=0),
        "An exact game of 250, all muddy (SMCDEL: 26 s on this kind of machine)": lambda: _exact(
            children=250, muddy="all"
        ),
    }.items():
        yield [name, seconds(timed(work)[0])]


def _rule_files():
    for rules in 1000, 10_000, 20_000:
        took, program = timed(lambda rules=rules: parse_program(_program(rules)))
        evaluating, _ = timed(lambda program=program: Interpreter(program).conclude("d0", "x1"))
        yield [
            f"Parsing, and then evaluating, {rules:,} rules",
            f"{seconds(took)}, {seconds(evaluating)}",
        ]


def _classrooms():
    sizes = []
    for rooms in 2000, 18_000:
        for seed in range(rooms):
            Classroom(rng=seed).run_model()
        gc.collect()
        sizes.append(f"{psutil.Process().memory_info().rss / 2**20:,.0f} MB")
    yield ["Memory after 2,000 classrooms, and after 20,000", ", ".join(sizes)]
