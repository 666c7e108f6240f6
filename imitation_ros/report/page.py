"""`report.html`: one file that needs no network."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from imitation_ros.imitation.measurement import Measurement
from imitation_ros.outputs import replacing
from imitation_ros.report import plots
from imitation_ros.report.charts import GRID
from imitation_ros.report.footprints import footprints
from imitation_ros.report.player import player_data, three_js
from imitation_ros.report.stage import Stage, sentence
from imitation_ros.report.trial_charts import trial_charts
from imitation_ros.report.video import video_url
from imitation_ros.runs.advice import advise
from imitation_ros.runs.command import repeat_command, transfer_command
from imitation_ros.runs.findings import findings
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import REPORT
from imitation_ros.runs.manifest import enter
from imitation_ros.runs.summary_text import (
    NOT_SAFE,
    TRANSFER,
    clearance_line,
    left_out_lines,
    outcome_lines,
    slowed_lines,
)

PLAYER_S = 90.0  # seconds of trials in the player, unless the first and the best alone are longer


def _playable(stage: Stage, most_s: float) -> list[int]:
    """The first and the best trial, and as many others as fit in `most_s`: falls first, latest first."""
    rows, chosen = dict(enumerate(stage.rows, 1)), stage.cast
    played = {n: float(row["balanced_s"]) + 1 for n, row in rows.items()}
    for number in sorted(rows.keys() - chosen, key=lambda n: (rows[n]["fell"], n), reverse=True):
        if sum(played[n] for n in (*chosen, number)) <= most_s:
            chosen.append(number)
    return sorted(chosen)


def _steps(stage: Stage, numbers: list[int]) -> dict[int, dict[str, Any]]:
    """The `footprints` of each of those trials, or of none if none of them has a step."""
    trials = {number: trial for number in numbers if (trial := stage.take(number).trial)}
    views = {number: footprints(Measurement(stage.kinematics, trial)) for number, trial in trials.items()}
    return views if any(views.values()) else {}


def write_report(run: RunFolder, most_s: float = PLAYER_S, no_video: bool = False) -> Path:
    """Write the report into the run's folder, and return it. Raises InputError if the run is damaged."""
    stage, settings = Stage(run), run.settings
    playable, found = _playable(stage, most_s), findings(stage.kinematics.robot, run.summary)
    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["sentence"], pages.globals["GRID"] = sentence, GRID
    page = pages.get_template("page.html").render(
        clip=Path(settings.get("clip") or run.path.resolve()).name,
        stage=stage,
        has_pads=bool(stage.kinematics.robot.pad_names),
        summary=run.summary,
        outcome=outcome_lines(run.summary),
        left_out=left_out_lines(run.summary),
        slowed=slowed_lines(run.summary),
        not_safe=NOT_SAFE,
        safe=run.clearance.safe,
        clearance=clearance_line(run),
        transfer=(TRANSFER, transfer_command(run)),
        advice=advise(run),
        findings=found,
        three_js=three_js(),
        video="" if no_video or settings.get("no_video") else video_url(run, stage.human),
        playable=playable,
        player=player_data(stage, playable, found),
        progress=plots.progress_chart(stage),
        charts=trial_charts(stage, playable),
        steps=_steps(stage, playable),
        latent_spaces=plots.latent_panels(stage),
        certainty=plots.certainty_chart(stage),
        command=repeat_command(run),
        settings=settings,
        versions=run.manifest.versions,
    )
    enter(run.path, run.path / REPORT)
    with replacing(run.path / REPORT) as partial:
        partial.write_text(page, encoding="utf-8", errors="replace")  # a file's name need not be UTF-8
    return run.path / REPORT
