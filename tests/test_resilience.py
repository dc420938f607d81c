"""One seed gives one table, wherever the work runs and however it is interrupted."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock
from sklearn.dummy import DummyRegressor

from logic.rules import RulesMind
from muddylab import MINDS, BadInput, NotVerified, RunsFailed, batch, run_batch, scale, sweep
from tests.conftest import start

PLAN = {"children": [3, 6], "lessons": [10, 30], "slip": 0.1, "replicates": 3, "seed": 5}
EXPERIMENTS = {
    "batch": lambda **where: batch(100, games=4000, slip=0.001, muddy_count=4, seed=5, **where),
    "sweep": lambda **where: sweep(PLAN, **where),
    "scale": lambda **where: scale([3, 4], cap=30, games=10, replicates=1, seed=5, **where),
}


def until(happened, seconds=60):
    deadline = time.monotonic() + seconds
    while not happened():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


@contextmanager
def dask(*words, file):
    """A Dask process on this machine, and the address of its scheduler."""
    local = "--host 127.0.0.1 --dashboard-address 127.0.0.1:0 --no-dashboard --scheduler-file"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": file.parent}
    with subprocess.Popen(
        [sys.executable, "-m", "dask", *words, *local.split(), file], **quiet
    ) as process:
        try:
            until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
            yield process, json.loads(file.read_text())["address"]
        finally:
            process.kill()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """A real Dask cluster."""
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    with (
        dask("scheduler", "--port", "0", file=file) as (_, address),
        dask("worker", "--nthreads", "2", "--no-nanny", file=file),
    ):
        yield address


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_one_worker_two_workers_and_dask_give_one_table(name, scheduler):
    alone = EXPERIMENTS[name](workers=1)
    pd.testing.assert_frame_equal(EXPERIMENTS[name](workers=2), alone, check_exact=True)
    pd.testing.assert_frame_equal(EXPERIMENTS[name](scheduler=scheduler), alone, check_exact=True)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_after_a_full_disk_finished_work_is_kept(name, tmp_path, monkeypatch):
    out, synced, fsync = tmp_path / "out.csv", [], os.fsync

    def fills_up(descriptor):
        synced.append(fsync(descriptor))
        if len(synced) > 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fills_up)
        with pytest.raises(OSError, match="No space"):
            EXPERIMENTS[name](workers=1, out=out)
    resumed, unbroken = [], []
    table = EXPERIMENTS[name](workers=1, out=out, progress=lambda *done: resumed.append(done))
    expected = EXPERIMENTS[name](workers=1, progress=lambda *done: unbroken.append(done))
    pd.testing.assert_frame_equal(table, expected, check_exact=True)
    assert len(resumed) == len(unbroken) - 2


@pytest.mark.parametrize(
    ("name", "blow"),
    [("batch", signal.SIGINT), ("batch", signal.SIGTERM), ("sweep", signal.SIGKILL)],
)
def test_the_same_command_goes_on_after_a_signal(name, blow, cli):
    Path("plan.toml").write_text("children = 12\nreplicates = 24\ngames = 8000\nslip = 0.01")
    arguments, out, folder, table = {
        "batch": (
            ["batch", "--games", 600_000, "--slip", 0.01],
            "{}.csv",
            "{}.csv.unfinished",
            "{}.csv",
        ),
        "sweep": (["sweep", "plan.toml"], "{}", "{}", "{}/results.csv"),
    }[name]
    folder = Path(folder.format("broken"))
    with start(
        *arguments, "--workers", 2, "--out", out.format("broken"), start_new_session=True
    ) as process:
        until(lambda: any((folder / ".parts").glob("[!.]*")))
        (os.killpg if blow == signal.SIGINT else os.kill)(process.pid, blow)
        _, errors = process.communicate(timeout=30)  # This also waits for every worker to go.
    assert process.returncode == (-blow if blow == signal.SIGKILL else 128 + blow)
    assert blow == signal.SIGKILL or not list(Path().rglob("*.draft"))
    assert "Traceback" not in errors
    assert not Path(table.format("broken")).exists()
    seed = json.loads((folder / "run.json").read_text())["seed"]
    assert cli(*arguments, "--workers", 1, "--out", out.format("broken")).status == 0
    assert cli(*arguments, "--workers", 1, "--out", out.format("whole"), "--seed", seed).status == 0
    assert Path(table.format("broken")).read_bytes() == Path(table.format("whole")).read_bytes()


def test_a_cluster_with_no_workers_or_no_scheduler_stops_with_one_message(cli, monkeypatch):
    monkeypatch.setattr("muddylab.experiments.cluster.WORKERLESS_SECONDS", 0)
    words = "batch", "--mind", "rules", "--scheduler"
    with dask("scheduler", "--port", "0", file=Path("scheduler.json").resolve()) as (head, address):
        run = cli(*words, address)
        assert run.status == 1
        assert "has no workers. Start one with" in run.err
        monkeypatch.setattr("muddylab.experiments.cluster.WORKERLESS_SECONDS", 60)
        monkeypatch.setattr("muddylab.experiments.cluster._log.warning", lambda text: head.kill())
        run = cli(*words, address)
    assert (run.status, len(run.err.splitlines())) == (1, 1)
    assert "went away" in run.err


def killer(marker=None):
    """A mind that kills its worker: the first time only, if it has a marker to leave."""

    class Killer(RulesMind):
        def start(self, view):
            if marker is None or not marker.exists():
                marker and marker.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return super().start(view)

    return Killer


def test_work_lost_with_a_dead_worker_is_done_again(tmp_path):
    rows = batch(mind=killer(tmp_path / "died")(), games=200_000, seed=1, workers=2)
    assert (tmp_path / "died").exists()
    pd.testing.assert_frame_equal(rows, batch(mind="rules", games=200_000, seed=1, workers=1))


def test_a_run_that_always_kills_its_worker_fails_alone(monkeypatch):
    monkeypatch.setitem(MINDS, "killer", killer())
    table = sweep({"mind": ["rules", "killer", "exact"], "replicates": 1}, workers=2)
    assert table.failure.notna().tolist() == [False, True, False]
    assert "died" in table.failure[1]


def test_a_failing_batch_says_why_and_writes_no_table(tmp_path):
    class Broken(RulesMind):
        def output(self, view, memory):
            raise ZeroDivisionError("no idea")

    with pytest.raises(RunsFailed, match="ZeroDivisionError: no idea"):
        run_batch(mind=Broken(), out=tmp_path / "games.csv")
    assert not (tmp_path / "games.csv").exists()


def test_another_plan_or_process_or_someone_elses_folder_is_refused(tmp_path):
    sweep(PLAN, out=tmp_path / "out", workers=1)
    for change, cause in ({"slip": 0.2}, "combinations"), ({"seed": 6}, "seed"):
        with pytest.raises(BadInput, match=f"different experiment.*{cause}"):
            sweep(PLAN | change, out=tmp_path / "out")
    with pytest.raises(BadInput, match="different experiment"):
        scale([3], out=tmp_path / "out")
    with FileLock(tmp_path / "out/.lock"), pytest.raises(BadInput, match="Another process"):
        sweep(PLAN, out=tmp_path / "out")
    with pytest.raises(BadInput, match="holds other files"):
        sweep(PLAN, out=tmp_path)


def test_a_batch_that_finished_nothing_does_not_block_its_correction(tmp_path):
    with pytest.raises(NotVerified):
        run_batch(3, learner=DummyRegressor(), out=tmp_path / "games.csv")
    assert run_batch(3, out=tmp_path / "games.csv").solved == 1


def test_someone_elses_run_json_is_never_replaced(tmp_path):
    (tmp_path / "run.json").write_text('{"mine": 1}')
    with pytest.raises(BadInput, match="not muddylab's record"):
        sweep(PLAN, out=tmp_path, workers=1)
    assert (tmp_path / "run.json").read_text() == '{"mine": 1}'
