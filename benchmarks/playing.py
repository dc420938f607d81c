"""Playing, against plain Mesa."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.plain_mesa import plain_game, plain_solved
from benchmarks.timing import Ratio, command, on_every_core, timed
from muddylab import Child, Classroom, run_batch, train

GAMES, SAMPLE = 1_000_000, 1000


class Overriding(Child):
    def decide(self):
        return super().decide()


class Alone(Child):
    """Changes its own view, and so runs its own network by itself."""

    def decide(self):
        self.view = self.view
        return super().decide()


def one_game():
    trained = train(200, seed=0)
    learners = [trained.learner(child) for child in range(1, 201)]
    mud = [True] * 100 + [False] * 100
    theirs, rounds = timed(lambda: plain_game(learners, mud, collect=True), repeats=5)

    def ours(child_class):
        room = Classroom(muddy=range(1, 101), trained=trained, rng=0, child_class=child_class)
        room.run_model()
        return room

    for work, child_class, target in [
        ("A Mesa game of 200, half muddy", Child, 25),
        ("The same, with children who override `decide`", Overriding, 4),
        ("The same, with children who each edit their view", Alone, None),
    ]:
        took, room = timed(partial(ours, child_class), repeats=15)
        assert room.result().textbook
        assert room.round == rounds
        checked = f"textbook in {rounds} rounds; both fill a DataCollector"
        yield Ratio(work, "plain Mesa, one `predict` an answer", theirs, took, target, checked)


def _plain_games(learners, deals):
    return [plain_game(learners, mud) for mud in deals]


def _plain_accidents(learners, accident, deals):
    return [plain_solved(learners, mud, seed, **accident) for seed, mud in deals]


def accidents():
    trained = train(20, seed=0)
    learners = [trained.learner(child) for child in range(1, 21)]
    deals = list(enumerate(trained.puzzle.deal(0, np.arange(SAMPLE) + 1).tolist()))
    shares = [deals[start::20] for start in range(20)]
    for name, chance in ("loss", 0.01), ("misread", 0.002):
        took, solved = on_every_core(partial(_plain_accidents, learners, {name: chance}), shares)
        ours, summary = timed(
            partial(run_batch, trained=trained, games=GAMES, seed=0, **{name: chance})
        )
        assert abs(np.mean(solved) - summary.solved) < 0.05
        yield Ratio(
            f"A million games of 20 with `{name}` {chance}",
            f"plain Mesa with the same accident, scaled from {SAMPLE:,}",
            took * GAMES / SAMPLE,
            ours,
            300,
            f"solved: ours {summary.solved:.0%}, theirs {np.mean(solved):.0%}",
        )


def many_games():
    trained = train(20, seed=0)
    learners = [trained.learner(child) for child in range(1, 21)]
    deals = trained.puzzle.deal(0, np.arange(SAMPLE) + 1).reshape(20, -1, 20).tolist()
    took, rounds = on_every_core(partial(_plain_games, learners), deals)
    assert np.mean(rounds) == run_batch(trained=trained, games=SAMPLE, seed=0).rounds
    theirs, baseline = took * GAMES / SAMPLE, f"that model in a loop, scaled from {SAMPLE:,}"

    ours, summary = timed(lambda: run_batch(trained=trained, games=GAMES, seed=0))
    assert summary.textbook == 1
    yield Ratio("A million games of 20, from Python", baseline, theirs, ours, 500, "all textbook")
    with TemporaryDirectory() as folder:
        out = Path(folder, "games.parquet")
        ours, _, printed = command(
            "batch", "--children", 20, "--games", GAMES, "--out", out, "--json"
        )
    assert json.loads(printed)["textbook"] == 1
    yield Ratio(
        "The same as a whole `batch` command, to Parquet",
        "the same",
        theirs,
        ours,
        500,
        "all textbook",
    )


def two_workers():
    with TemporaryDirectory() as folder:
        plan = Path(folder, "plan.toml")
        plan.write_text(
            "seed = 0\nchildren = [10, 20]\nslip = [0.0, 0.01]\nreplicates = 80\ngames = 30_000"
        )
        # The thread cap makes one worker mean one core.
        one, two = (
            command(
                "sweep",
                plan,
                "--workers",
                count,
                "--out",
                Path(folder, str(count)),
                env={"NUMBA_NUM_THREADS": "1"},
            )[0]
            for count in (1, 2)
        )
        assert (
            Path(folder, "1/results.csv").read_bytes() == Path(folder, "2/results.csv").read_bytes()
        )
    return Ratio("A sweep on two workers", "one worker", one, two, 1.6, "identical tables")
