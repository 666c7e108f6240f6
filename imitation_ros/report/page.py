"""`report.html`: one file that needs no network."""

import shlex
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from imitation_ros.outputs import replacing
from imitation_ros.report import plots
from imitation_ros.report.answers import answers
from imitation_ros.report.charts import GRID
from imitation_ros.report.flights import jumps_of
from imitation_ros.report.footprints import footprints
from imitation_ros.report.player import player_data, three_js
from imitation_ros.report.shoves import ENDINGS, SIDES, Shoves, shoved_take
from imitation_ros.report.stage import Stage, sentence
from imitation_ros.report.timeline import LANES, timelines
from imitation_ros.report.trial_charts import trial_charts
from imitation_ros.report.video import video_url
from imitation_ros.runs.command import repeat_command
from imitation_ros.runs.findings import findings
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import REPORT
from imitation_ros.runs.manifest import enter
from imitation_ros.runs.summary_text import slowed_lines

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
    views = {number: footprints(own) for number in numbers if (own := stage.take(number).measured)}
    return views if any(views.values()) else {}


def write_report(
    run: RunFolder, most_s: float = PLAYER_S, no_video: bool = False, shoves: Shoves | None = None
) -> Path:
    """Write the report into the run's folder, and return it. Raises InputError if the run is damaged."""
    stage, settings = Stage(run), run.settings
    playable, found = _playable(stage, most_s), findings(stage.kinematics.robot, run.summary)
    takes = {"teacher": stage.teacher} | {str(number): stage.take(number) for number in playable}
    if shoves:
        takes["shoved"] = shoved_take(stage, shoves.watched)
    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # each template is rendered once, so compiling it is the greater cost
    )
    pages.filters["sentence"] = sentence
    pages.globals |= {"GRID": GRID, "LANES": LANES, "ENDINGS": ENDINGS, "SIDES": SIDES}
    page = pages.get_template("page.html").render(
        clip=Path(settings.get("clip") or run.path.resolve()).name,
        stage=stage,
        has_pads=bool(stage.kinematics.robot.pad_names),
        summary=run.summary,
        answers=answers(run),
        slowed=slowed_lines(run.summary),
        findings=found,
        three_js=three_js(),
        video="" if no_video or settings.get("no_video") else video_url(run, stage.human),
        playable=playable,
        takes=takes,
        player=player_data(stage, takes, found),
        timelines=timelines(stage, takes),
        jumps={number: jumps_of(stage, number) for number in playable},
        shoves=shoves,
        shove_axes=plots.shove_chart(stage),
        folder=shlex.quote(str(run.path.resolve())),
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
