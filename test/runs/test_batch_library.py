"""A batch of a tree of clips: on this machine's cores, and on a Dask cluster that loses a worker."""

import csv
import os
import signal
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from distributed import LocalCluster
from made_runs import write_short_example
from tasks import teacher

from imitation_ros.cli import main
from imitation_ros.runs.batch.windows import split


def batch(tree, out, *more):
    return main(["batch", str(tree), "--out", str(out), "--retargeter", "direct", *more])


def exports(out):
    return {path.relative_to(out): path.read_bytes() for path in out.rglob("[0-9]*-*.csv")}


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    tree = tmp_path_factory.mktemp("library") / "clips"
    (tree / "b").mkdir(parents=True)
    write_short_example(tree / "wave.bvh", "wave")
    write_short_example(tree / "b" / "squat.bvh", "squat")
    (tree / "=broken.pkl").write_bytes(b"never opened")
    assert batch(tree, tree.with_name("local"), "--jobs", "2") == 1
    return tree, tree.with_name("local")


def test_the_table_accounts_for_every_clip_and_a_second_command_repeats_nothing(local, capsys):
    tree, out = local
    rows = list(csv.DictReader((out / "batch.csv").open()))
    assert [(row["clip"], row["accepted_s"]) for row in rows] == [
        ("'=broken.pkl", ""), ("b/squat.bvh", "1.5"), ("wave.bvh", "1.5")
    ]  # fmt: skip
    assert "numpy.savez" in rows[0]["why_not"] and len(exports(out)) == 2
    made = {path: path.stat().st_mtime_ns for path in out.rglob("*.json")}
    assert batch(tree, out) == 1
    assert {path: path.stat().st_mtime_ns for path in made} == made
    assert "100%" in capsys.readouterr().out
    assert batch(tree, out, "--robot", "op3") == 2


def test_a_cluster_that_loses_a_worker_gives_the_same_motions(local):
    tree, out = local[0], local[0].with_name("cluster")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        killed = []

        def kill_one_at_work():
            while not list(out.rglob("run.json")):
                time.sleep(0.02)
            busy = next(worker for worker in cluster.scheduler.workers.values() if worker.processing)
            killed.append(cluster.workers[busy.name].pid)
            os.kill(killed[0], signal.SIGKILL)

        threading.Thread(target=kill_one_at_work, daemon=True).start()
        assert batch(tree, out, "--cluster", cluster.scheduler_address) == 1
    assert killed and exports(out) == exports(local[1])


def test_a_long_clip_is_cut_on_two_feet_and_a_long_time_off_the_floor_is_left_out():
    one = teacher().motion
    long = replace(
        one, **{k: np.concatenate([getattr(one, k)] * 4) for k in ("points", "contacts", "certainty")}
    )
    jump = (long.times > 10.3) & (long.times < 11.5)
    long.contacts[jump] = False
    long.points[jump, :, 2] += 0.3
    windows, left_out = split(long, 8.0)
    assert all(end - start < 8.001 and not start < 10.9 < end for start, end in windows)
    assert all(long.contacts[round(long.rate * start)].all() for start, _ in windows if not 10 < start < 12)
    assert sum(left_out.values()) + np.diff(windows).sum() == pytest.approx(long.duration)
    assert max(left_out.values()) >= 0.5
