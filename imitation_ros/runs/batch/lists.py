"""A batch from a list: each row is one run."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from imitation_ros.errors import InputError, unknown_name
from imitation_ros.imitation.coach import Outcome
from imitation_ros.resources import shipped_robots
from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot
from imitation_ros.robot.standing import require_standing
from imitation_ros.runs.batch.engines import Engine
from imitation_ros.runs.batch.results import TABLE, Row, aligned_table, claim, write_table
from imitation_ros.runs.batch.stored_runs import is_current
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.options import ALL_OPTIONS, FILE_OPTIONS, ROW_OPTIONS
from imitation_ros.runs.settings import resolved
from imitation_ros.tables import read_table
from imitation_ros.text import about

COLUMNS = ("name", "learned", "trials", "falls", "limb_error_deg", "slowdown", "note", "safe_to_play",
           "left_out")  # fmt: skip
_INPUTS = ("clip", "name", *(option.name for option in ROW_OPTIONS))  # the columns of a list
MOST_ROWS = 10_000
_REMARKS = ("note", "remark", "comment", "description")  # columns that are ignored
_NUMBERS = ("start", "end", "rate", "tempo")


@dataclass(frozen=True)
class Job:
    """One row: its folder's name, and the text of each option that is given."""

    name: str
    options: dict[str, str]


def _path(option: str, cell: str, clips: Path) -> str:
    """A cell's text. If it names a file, that is taken relative to `clips`."""
    names_file = option in FILE_OPTIONS or (option == "robot" and cell not in shipped_robots())
    return str((clips / cell).absolute()) if names_file else cell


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
            if unknown := [column for column in cells if column not in _INPUTS]:
                raise unknown_name("column", unknown[0], (*_INPUTS, *_REMARKS))
            if not (stem := Path(cells["clip"]).stem):
                raise InputError(f"line {line} names no clip")
            name = cells.pop("name", "") or next(
                n for n in (stem, *(f"{stem}-{k}" for k in range(2, len(jobs) + 2))) if n not in jobs
            )
            if Path(name).name != name or not name.isprintable() or name in ("..", TABLE) or name in jobs:
                raise InputError(f"line {line}: {name!r} cannot name a folder of its own")
            own = {key: _path(key, cell, clips) for key, cell in cells.items() if cell}
            own |= {key: own[key].replace(",", ".") for key in _NUMBERS if key in own}
            jobs[name] = Job(name, given | own)
    return list(jobs.values())


def common_options(given: Mapping[str, Any]) -> dict[str, str]:
    """The command's own options as text, with absolute paths. Raises InputError for an unusable robot."""

    require_standing(load_robot(given.get("robot", DEFAULT_ROBOT)))
    return {name: _path(name, str(value), Path()) for name, value in given.items()}


def _result(job: Job, out: Path, error: str = "") -> tuple[bool, Row] | None:
    """Whether the job was learned, and its row. None while it has trials to make and has met no `error`."""
    row = {"name": job.name, "learned": "no", "safe_to_play": "no", "note": error}
    try:
        given = {o.name: o.parse(job.options[o.name]) for o in ALL_OPTIONS if o.name in job.options}
        values = resolved(given | {"out": str(out), "resume": True})
        run = RunFolder(out) if values["resume"] else None
        if not (run and is_current(run)) or run.outcome is Outcome.UNFINISHED:
            return (False, row) if error else None
    except (InputError, OSError) as refusal:
        return False, row | {"note": str(refusal)}
    summary = run.summary
    row |= {key: str(summary[key]) for key in ("trials", "falls")}
    row |= {"safe_to_play": "yes" if summary["safe_to_play"] else "no"}
    row |= {"left_out": "; ".join(summary["left_out"])}
    if not summary["success"]:
        return False, row | {"note": "; ".join([summary["outcome"], *summary["faults"]])}
    if not (error or values["specimen"]) and values["flawed"] > run.replays["of"]:
        return None
    figures = {key: f"{summary['figures'][key]:.2f}" for key in ("limb_error_deg", "slowdown")}
    return True, row | figures | {"learned": "yes"}


def learn_list(
    path: Path, clips: Path, out: Path, common: Mapping[str, str], export_format: str, engine: Engine
) -> bool:
    """Finish every row that is not finished, and print the results. Returns whether all were learned."""
    jobs = read_jobs(path, clips, common)
    claim(out, COLUMNS, [path])
    stored = {job.name: result for job in jobs if (result := _result(job, out / job.name))}
    # A learned run may have yet to be exported.
    results = {name: result for name, result in stored.items() if not (export_format and result[0])}
    waiting = [job for job in jobs if job.name not in results]
    tasks = [
        {"options": j.options, "out": str(out.absolute() / j.name), "format": export_format} for j in waiting
    ]
    for index, answer in engine(tasks):
        job = waiting[index]
        unfinished = False, {"name": job.name, "learned": "no", "note": Outcome.UNFINISHED.value}
        _, row = results[job.name] = _result(job, out / job.name, answer.get("error", "")) or unfinished
        print(f"{len(results)}/{len(jobs)} {job.name}: {row['note'] or 'learned'}", flush=True)
    rows = [results[job.name][1] for job in jobs]
    print(f"\n{aligned_table(COLUMNS, rows)}\nOpen {write_table(out, COLUMNS, rows)}")
    return all(learned and not row["note"] for learned, row in results.values())
