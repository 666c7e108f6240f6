"""A run as a GIF, through Pillow, or as a video, through ffmpeg."""

import shutil
import subprocess
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

from imitation_ros.errors import ImitationError, InputError, unknown_name
from imitation_ros.outputs import replacing
from imitation_ros.report.frames import Frames
from imitation_ros.report.scene.replay import FRAME_S
from imitation_ros.report.shoves import shoved_take
from imitation_ros.report.stage import Notice, Stage, Take
from imitation_ros.runs.folder import RunFolder
from imitation_ros.sim.filming import Film

SUFFIXES = (".gif", ".mp4", ".webm")
LOWEST, HIGHEST = 120, 1440  # pixels
_GIF_TICKS, _GIF_COLOURS = 2, 64  # ticks of the stage's clock to a frame, and the size of the one palette
_REST_S = 0.5  # that a shoved replay goes on after its last event
_GIF_PIXELS = 1e9  # at most, in all frames: Pillow holds them in memory


def _write_gif(path: Path, pictures: Iterable[Image.Image], samples: Iterable[Image.Image]) -> None:
    """One palette, made from `samples`, lets each frame store only what has changed."""
    pixels = np.concatenate([np.asarray(sample).reshape(-1, 3) for sample in samples])
    palette = Image.fromarray(pixels[None]).quantize(_GIF_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
    indexed = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    duration_ms = round(1e3 * FRAME_S * _GIF_TICKS)
    next(indexed).save(path, "GIF", save_all=True, append_images=indexed, duration=duration_ms, loop=0)


def _write_video(path: Path, container: str, pictures: Iterable[Image.Image], size: tuple[int, int]) -> None:
    source = f"-f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {1 / FRAME_S:g} -i -"
    command = f"ffmpeg -y -loglevel error {source} -pix_fmt yuv420p -f {container}".split()
    with (
        suppress(BrokenPipeError),  # ffmpeg has said why it ended
        subprocess.Popen([*command, f"file:{path}"], stdin=subprocess.PIPE) as ffmpeg,
    ):
        assert ffmpeg.stdin
        ffmpeg.stdin.writelines(picture.tobytes() for picture in pictures)
    if ffmpeg.returncode:
        raise ImitationError(f"ffmpeg could not write the video (exit status {ffmpeg.returncode})")


def _write(frames: Frames, last: int, path: Path) -> None:
    suffix, size = path.suffix.lower(), frames.at(0).size
    ticks = range(last % _GIF_TICKS, last + 1, _GIF_TICKS) if suffix == ".gif" else range(last + 1)
    if suffix == ".gif" and len(ticks) * size[0] * size[1] > _GIF_PIXELS:
        raise InputError("that is too much for a GIF; choose a smaller --height, or an .mp4")
    with (
        replacing(path) as partial,
        tqdm(ticks, "drawing", unit="frame", leave=False, disable=None) as progress,
    ):
        if suffix == ".gif":
            _write_gif(partial, map(frames.at, progress), map(frames.at, frames.telling_ticks))
        else:
            _write_video(partial, suffix[1:], map(frames.at, progress), size)


def require_writable(path: Path, height: int) -> None:
    """Raise InputError if the suffix or the height is wrong, or a video needs an ffmpeg that is missing."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise unknown_name("kind of file", path.suffix, SUFFIXES)
    if suffix != ".gif" and not shutil.which("ffmpeg"):
        raise InputError(f"a {suffix} file needs ffmpeg, which is not installed; a .gif needs nothing")
    if not LOWEST <= height <= HIGHEST:
        raise InputError(f"the height must be from {LOWEST} to {HIGHEST} pixels")


def _shoved(stage: Stage, film: Film) -> list[Take]:
    """The teacher, who waits through a recovery, and the replay."""
    take, specimen = shoved_take(stage, film), stage.run.specimen
    waits = [Notice("wait", *notice[1:3], "Waiting") for notice in take.notices if notice.kind == "recovery"]
    teacher, shown = stage.teacher, stage.teacher.shown[take.ticks]
    teacher = replace(
        teacher,
        transforms=teacher.transforms[shown],
        focus=teacher.focus[shown],
        markers=None if teacher.markers is None else teacher.markers[shown],
        shown=take.shown,
        falls_from=len(shown),
        notices=tuple(waits),
    )
    if not film.mishap:  # the standing at the end is cut short
        last = max(int(np.argmax(shown == shown[-1])), *(notice.end for notice in take.notices))
        teacher = replace(teacher, shown=take.shown[: last + round(_REST_S / FRAME_S)])
    title = f"Simulated {stage.kinematics.robot.name}{' with flaws' * bool(specimen)}"
    return [teacher, replace(take, title=title)]


def write_animation(
    run: RunFolder, path: Path, height: int = 360, trial: int | None = None, film: Film | None = None
) -> float:
    """Write the teacher beside the first and the best trial, or `trial`, or `film`. Returns its seconds.

    Raises:
        InputError: As `require_writable` does, or there is no such trial.
    """
    require_writable(path, height)
    stage = Stage(run)
    if trial is not None and not 1 <= trial <= len(stage.rows):
        raise InputError(f"{run.path} has no trial {trial}; it has {len(stage.rows)}")
    takes = _shoved(stage, film) if film else stage.beside_teacher([trial] if trial else stage.cast)
    last, even = len(takes[0].shown) - 1, height - height % 2  # video needs even sides
    with closing(Frames(takes, even)) as frames:
        _write(frames, last, path)
    return last * FRAME_S
