"""Where the tasks of a batch run: on this machine's cores, or on the workers of a Dask cluster.

Either way each task is a process of its own. So a crash costs one task, and the results are the same.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from multiprocessing.pool import ThreadPool
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from imitation_ros.errors import InputError

Task = dict[str, Any]  # a JSON document: what a process is given, or what it answers
Engine = Callable[[Sequence[Task]], Iterator[tuple[int, Task]]]
_ATTEMPTS = 3  # for a task whose process is killed
_CONNECT_S = 15


def perform(module: str, task: Task) -> Task:
    """Run `module` with the task as its input. Its last line is the answer; a crash gives only an `error`."""
    for _ in range(_ATTEMPTS):
        done = subprocess.run(
            [sys.executable, "-P", "-m", module],
            input=json.dumps(task), capture_output=True, text=True, errors="replace", check=False,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )  # fmt: skip
        if not done.returncode:
            return dict(json.loads(done.stdout.rpartition("\n")[2]))
        if done.returncode > 0:
            break
    return {"error": done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"}


def with_progress(engine: Engine, tasks: Sequence[Task]) -> Iterator[tuple[int, Task]]:
    """Yield what `engine` yields, and meanwhile show the user how many tasks are left."""
    from imitation_ros.activity import Activity

    answers = engine(tasks)
    for left in range(len(tasks), 0, -1):
        with closing(Activity(f"working, with {left} of {len(tasks)} to go")):
            answer = next(answers)
        yield answer
    yield from answers  # nothing is left, but this lets the engine shut down


def on_cores(tasks: Sequence[Task], module: str, jobs: int) -> Iterator[tuple[int, Task]]:
    """Each task's index and answer, as it ends. `jobs` of them run at once."""
    with ThreadPool(jobs) as pool:
        yield from pool.imap_unordered(
            lambda index: (index, perform(module, tasks[index])), range(len(tasks))
        )


def on_cluster(tasks: Sequence[Task], module: str, address: str, folder: Path) -> Iterator[tuple[int, Task]]:
    """The same on the Dask scheduler at `address`, which gives a lost worker's task to another.

    Raises:
        InputError: Dask is missing, the scheduler does not answer, or a worker cannot work in `folder`.
    """
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError("--cluster needs Dask: install imitation_ros with its `cluster` extra") from None
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        with NamedTemporaryFile(dir=folder, prefix=".") as token:
            seen = client.run(os.path.exists, os.path.abspath(token.name))
        if blind := [worker for worker, sees in seen.items() if not sees]:
            raise InputError(f"the worker {blind[0]} does not see {folder}; all must share the clips and it")
        if not seen:
            print("The cluster has no worker yet; waiting for one.", flush=True)
        futures = {
            client.submit(perform, module, task, pure=False): index for index, task in enumerate(tasks)
        }
        for future in as_completed(futures, loop=client.loop):
            try:
                answer = future.result()
            except Exception as error:  # such as Dask's error for a task that keeps killing its worker
                answer = {"error": f"the cluster could not run it: {error!r}"}
            yield futures[future], answer
