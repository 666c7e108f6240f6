"""Many learning runs from one list, each an `imitate learn` of its own."""

import csv
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

from imitation_ros.bringup.learn_options import ALL_OPTIONS, FILE_OPTIONS, LEARN_OPTIONS, resolved
from imitation_ros.errors import InputError, unknown_name
from imitation_ros.outputs import is_among, replacing, writing_to
from imitation_ros.processes import end_with_parent
from imitation_ros.resources import shipped_robots
from imitation_ros.tables import as_text, read_table
from imitation_ros.text import about

_NAMES = ("start", "end", "payload", "specimen", "seed", "prior", "retargeter", "model", "trials",
          "flawed", "experience", "robot", "subject", "static", "asf", "rate", "names", "params")  # fmt: skip
ROW_OPTIONS = tuple(option for option in LEARN_OPTIONS if option.name in _NAMES)
COLUMNS = ("name", "learned", "trials", "falls", "limb_error_deg", "slowdown", "note")
MOST_ROWS = 10_000
_TABLE = "batch.csv"
_POLL_S = 0.1
_REMARKS = ("note", "remark", "comment", "description")  # columns that are passed over
_NUMBERS = ("start", "end", "rate")

Result = dict[str, str]


@dataclass(frozen=True)
class Job:
    """One row: its folder's name, and the text of each option that is given."""

    name: str
    options: dict[str, str]


def _path(option: str, cell: str, clips: Path) -> str:
    """A cell's text, beginning at `clips` if it names a file."""
    names_file = option in FILE_OPTIONS or (option == "robot" and cell not in shipped_robots())
    return str(clips / cell) if names_file else cell


def read_jobs(path: Path, clips: Path, common: Mapping[str, Any]) -> list[Job]:
    """The rows of a list, whose cells take the place of the `common` options. Raises InputError."""
    jobs: dict[str, Job] = {}
    given = {name: str(value) for name, value in common.items()}
    with about(path):
        rows = list(islice(read_table(path, ["clip"]), MOST_ROWS + 1))
        if len(rows) > MOST_ROWS:
            raise InputError(f"it has more than {MOST_ROWS} rows")
        for line, row in rows:
            cells = {key: cell for key, cell in row.items() if key.removesuffix("s") not in _REMARKS}
            if unknown := [column for column in cells if column not in ("clip", "name", *_NAMES)]:
                raise unknown_name("column", unknown[0], ("clip", "name", *_NAMES, *_REMARKS))
            if not (stem := Path(cells["clip"]).stem):
                raise InputError(f"line {line} names no clip")
            name = cells.pop("name", "") or next(
                n for n in (stem, *(f"{stem}-{k}" for k in range(2, len(jobs) + 2))) if n not in jobs
            )
            if Path(name).name != name or not name.isprintable() or name in ("..", _TABLE) or name in jobs:
                raise InputError(f"line {line}: {name!r} cannot name a folder of its own")
            own = {key: _path(key, cell, clips) for key, cell in cells.items() if cell}
            own |= {key: own[key].replace(",", ".") for key in _NUMBERS if key in own}
            jobs[name] = Job(name, given | own)
    return list(jobs.values())


class Batch:
    """A folder of runs, one a job."""

    def __init__(self, folder: Path, jobs_file: Path) -> None:
        """Raises InputError if the table of results would replace the list, or anything but such a table."""
        self._folder, results = folder, folder / _TABLE
        if is_among(results, [jobs_file]):
            raise InputError(f"the results would replace the list, {results}; choose another --out")
        if results.exists() and not results.read_bytes().startswith(",".join(COLUMNS).encode()):
            raise InputError(f"{results} exists, and is not a table of results; choose another --out")
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)

    def _result(self, job: Job, said: str = "") -> Result | None:
        """The job's row of the table, or None while it has trials to make and nothing was `said`."""
        from imitation_ros.runs.folder import RunFolder
        from imitation_ros.runs.writer import UNFINISHED

        out, row = self._folder / job.name, dict.fromkeys(COLUMNS, "") | {"name": job.name, "learned": "no"}
        try:
            values = {o.name: o.parse(job.options[o.name]) for o in ALL_OPTIONS if o.name in job.options}
            values = resolved(values | {"out": str(out), "resume": True})
            summary = RunFolder(out).summary if values["resume"] else None
        except InputError as error:
            return row | {"note": str(error)}
        if summary is None or summary["outcome"] == UNFINISHED:
            return row | {"note": said} if said else None
        row |= {key: str(summary[key]) for key in ("trials", "falls")}
        if summary["success"]:
            figures = {key: f"{summary['figures'][key]:.2f}" for key in ("limb_error_deg", "slowdown")}
            return row | figures | {"learned": "yes"}
        return row | {"note": "; ".join([summary["outcome"], *summary["faults"]])}

    def _start(self, job: Job, errors: IO[bytes]) -> subprocess.Popen[bytes]:
        flags = [f"--{name}={value}" for name, value in job.options.items() if name != "clip"]
        command = ["learn", "--resume", f"--out={self._folder / job.name}", *flags, "--", job.options["clip"]]
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "imitation_ros", *command],
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors, preexec_fn=end_with_parent,
        )  # fmt: skip

    def learn(self, jobs: Sequence[Job], at_once: int) -> list[Result]:
        """Finish every job that is not finished, printing a line as each ends."""
        results = {job.name: result for job in jobs if (result := self._result(job))}
        waiting = [job for job in jobs if job.name not in results]
        running: list[tuple[Job, subprocess.Popen[bytes], IO[bytes]]] = []
        try:
            while waiting or running:
                while waiting and len(running) < at_once:
                    job, errors = waiting.pop(0), tempfile.TemporaryFile()  # noqa: SIM115
                    running.append((job, self._start(job, errors), errors))
                time.sleep(_POLL_S)
                for job, process, file in [entry for entry in running if entry[1].poll() is not None]:
                    running.remove((job, process, file))
                    with file:
                        file.seek(0)
                        said = (
                            file.read()
                            .decode(errors="replace")
                            .strip()
                            .rpartition("\n")[2]
                            .removeprefix("imitate: ")
                        )
                    results[job.name] = result = (
                        self._result(job, said or f"exit status {process.returncode}") or {}
                    )
                    print(f"{len(results)}/{len(jobs)} {job.name}: {result['note'] or 'learned'}", flush=True)
        finally:
            for _, process, _ in running:
                process.send_signal(signal.SIGINT)
            for _, process, _ in running:
                process.wait()
        return [results[job.name] for job in jobs]

    def write(self, results: Sequence[Result]) -> Path:
        """Store the table, and return its path."""
        with (
            replacing(self._folder / _TABLE) as partial,
            partial.open("w", newline="", encoding="utf-8") as file,
        ):
            csv.writer(file).writerows(
                [COLUMNS, *([as_text(row[key]) for key in COLUMNS] for row in results)]
            )
        return self._folder / _TABLE


def table(results: Sequence[Result]) -> str:
    """The results in aligned columns."""
    rows = [COLUMNS, *([row[key] for key in COLUMNS] for row in results)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
