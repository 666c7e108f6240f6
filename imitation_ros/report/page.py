"""`report.html`: one file that needs no network."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from imitation_ros.outputs import replacing
from imitation_ros.report import plots
from imitation_ros.report.player import player_data
from imitation_ros.report.stage import Stage, sentence
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import REPORT
from imitation_ros.runs.summary_text import closing_lines

PLAYER_S = 90.0  # seconds of trials in the player, unless the first and the best alone are longer
_INCIDENTAL = ("clip", "out", "overwrite", "resume", "realtime", "rviz", "record", "namespace")
_UNSAID = {"machine": "both", "baud": 115_200, "backend": "sim"}  # defaults that would only be noise


def command_line(settings: Mapping[str, Any]) -> str:
    """The shell command that repeats a run with these settings, into a new folder."""
    words = ["imitate", "learn", str(settings.get("clip", ""))]
    for name, value in settings.items():
        if (value or name in ("seed", "flawed")) and name not in _INCIDENTAL and value != _UNSAID.get(name):
            words += ["--" + name.replace("_", "-"), *([] if value is True else [str(value)])]
    return shlex.join(words)


def _playable(stage: Stage, most_s: float) -> list[int]:
    """The cast, then as many other trials as `most_s` allows: falls before the rest, and later ones first."""
    rows, chosen = dict(enumerate(stage.rows, 1)), stage.cast
    played = {n: float(row["balanced_s"]) + 1 for n, row in rows.items()}
    for number in sorted(rows.keys() - chosen, key=lambda n: (rows[n]["fell"], n), reverse=True):
        if sum(played[n] for n in (*chosen, number)) <= most_s:
            chosen.append(number)
    return sorted(chosen)


def write_report(run: RunFolder, most_s: float = PLAYER_S) -> Path:
    """Write the report into the run's folder, and return it. Raises InputError if the run is damaged."""
    stage, settings = Stage(run), run.manifest["settings"]
    playable = _playable(stage, most_s)
    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["sentence"] = sentence
    page = pages.get_template("page.html").render(
        clip=Path(settings.get("clip") or run.path.resolve()).name,
        stage=stage,
        has_pads=bool(stage.kinematics.robot.pad_names),
        summary=run.summary,
        verdict=closing_lines(run.summary),
        playable=playable,
        player=player_data(stage, playable),
        progress=plots.progress_chart(stage),
        sensors=plots.sensor_charts(stage),
        likeness=plots.likeness_charts(stage),
        latent_spaces=plots.latent_panels(stage),
        certainty=plots.certainty_chart(stage),
        command=command_line(settings),
        settings=settings,
        versions=run.manifest["versions"],
    )
    with replacing(run.path / REPORT) as partial:
        partial.write_text(page, encoding="utf-8", errors="replace")  # a file's name need not be UTF-8
    return run.path / REPORT
