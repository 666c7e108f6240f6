"""The teacher's own video, small enough to go into the report."""

import base64
import io
from pathlib import Path

from imitation_ros.mocap.formats import is_video
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.mocap.video import needing_extra
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.inputs import sources_hash

_LONGEST_SIDE = 480  # pixels


def video_url(run: RunFolder, window: HumanMotion) -> str:
    """A data URL of the run's window of its video. Empty if it has none, or that file has changed or gone."""
    clip = Path(run.settings.get("clip", ""))
    if not is_video(clip) or not clip.is_file() or run.manifest.sources != sources_hash(run.settings):
        return ""
    with needing_extra():
        from imitation_ros.mocap.video.decoding import pictures
        from imitation_ros.mocap.video.encoding import encode
    shown = pictures(clip, window.start, window.start + window.duration + 1e-3, _LONGEST_SIDE)
    encode(file := io.BytesIO(), ".webm", ((seconds - window.start, picture) for seconds, picture in shown))
    return "data:video/webm;base64," + base64.b64encode(file.getvalue()).decode()
