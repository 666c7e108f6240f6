"""A sequence: learned runs to be played in turn, each perhaps repeated, mirrored, cut or at another tempo."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from imitation_ros.errors import InputError
from imitation_ros.imitation.joining import Part, joined
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import LONGEST_S
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.robot.comparison import difference
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import is_sequence
from imitation_ros.schema import Schema
from imitation_ros.text import about, require_file
from imitation_ros.yaml_files import reading

FORMAT = 1
SLOWEST, FASTEST, MOST_ITEMS = 0.2, 2.0, 100
_SHORTEST_S = 0.5  # of a cut
_LATE_END_S = 0.05  # by which `end` may pass the run's, whose length is reported to a tenth of a second
_LARGEST_BYTES = 100_000


@dataclass(frozen=True)
class Item:
    """One entry of a sequence.

    Attributes:
        run: One that has learned its motion, or its folder.
        repeat: How many times it is played.
        mirror: Whether left and right are exchanged.
        start, end: The seconds of the run's window that are played. By default, all of it.
        tempo: A factor on the speed at which the run learned it, from 0.2 to 2.
    """

    run: RunFolder | str | Path
    repeat: int = 1
    mirror: bool = False
    start: float | None = None
    end: float | None = None
    tempo: float = 1.0


class _Entry(Schema):
    run: str = Field(min_length=1)
    repeat: int = Field(1, ge=1, le=MOST_ITEMS)
    mirror: bool = False
    start: float | None = Field(None, ge=0)
    end: float | None = Field(None, gt=0)
    tempo: float = Field(1.0, ge=SLOWEST, le=FASTEST)


class _Document(Schema):
    newest_format = FORMAT

    format: int = FORMAT
    sequence: list[Any] = Field(min_length=1, max_length=MOST_ITEMS)


def _item(entry: Any, folder: Path) -> Item:
    """`entry` checked, with its run under `folder`. A run's name alone stands for that run, unchanged."""
    checked = _Entry.parse(entry if isinstance(entry, dict) else {"run": entry})
    return Item(folder / Path(checked.run).expanduser(), **checked.model_dump(exclude={"run"}))


def _read(path: Path) -> list[Item]:
    """The items of a sequence file, whose runs are named from its own folder."""
    with about(path):
        require_file(path, _LARGEST_BYTES)
    # As text, since YAML would read a run that is called 01, 1.10 or no as something else.
    with reading(path, as_text=True) as document:
        document = {"sequence": document} if isinstance(document, list) else document
        if isinstance(document, dict) and str(document.get("format")).isdecimal():
            document["format"] = int(document["format"])
        items = []
        for number, entry in enumerate(_Document.parse(document).sequence, 1):
            with about(f"item {number}"):
                if isinstance(entry, dict):  # a key with nothing after it keeps its default
                    entry = {key: text for key, text in entry.items() if text not in ("", "null", "~")}
                items.append(_item(entry, path.resolve().parent))
        return items


def _robot_of(run: RunFolder) -> dict[str, Any]:
    """What tells one robot of a make from another."""
    loaded = {"specimen": run.specimen, "payload": run.payloads()} if run.simulated else {}
    return {"backend": run.settings.get("backend", "sim"), **loaded, **run.manifest.link}


class Sequence:
    """Items whose runs have all been learned on one robot.

    Attributes:
        file: The YAML file that it was read from, if that was its only source.
    """

    def __init__(self, sources: Iterable[str | Path | Item]) -> None:
        """Each source is a run folder, a sequence file or an `Item`. Raises InputError."""
        self.items, sources = list[Item](), list(sources)
        files = [Path(source) for source in sources if not isinstance(source, Item) and is_sequence(source)]
        self.file = files[0] if len(files) == len(sources) == 1 else None
        for source in sources:
            if isinstance(source, Item):
                with about(run := source.run.path if isinstance(source.run, RunFolder) else source.run):
                    self.items.append(_item(vars(source) | {"run": str(run)}, Path()))
            else:
                self.items += _read(Path(source)) if is_sequence(source) else [Item(Path(source))]
        if not 0 < sum(item.repeat for item in self.items) <= MOST_ITEMS:
            raise InputError(f"a sequence plays from 1 to {MOST_ITEMS} motions, repeats included")
        self.runs = {item.run: RunFolder(str(item.run)) for item in self.items}
        self._parts = {name: self._part(run) for name, run in self.runs.items()}
        self._require_length(sum(item.repeat * self._seconds(item) for item in self.items))
        self.robot = self.basis.robot()
        for other in self.runs.values():
            self._require_same_robot(other)

    @staticmethod
    def _part(run: RunFolder) -> Part:
        if run.edited:
            raise InputError(f"the motion.csv of {run.path} has been edited, so it has no plan to join")
        base = run.accepted_trial().attempt.base  # its pushes belong to a feedforward that is not joined
        base = replace(base, targets=replace(base.targets, pushes=0 * base.targets.pushes))
        return Part(run.teacher().motion, base, run.reference().certainty)

    def _window(self, item: Item) -> tuple[float, float]:
        length = self._parts[item.run].teacher.duration
        start, end = item.start or 0.0, item.end or length
        if (item.start or item.end) and not start + _SHORTEST_S <= end <= length + _LATE_END_S:
            raise InputError(
                f"{item.run} lasts {length:.1f} s; start and end must lie within that, "
                f"and be at least {_SHORTEST_S:g} s apart"
            )
        return start, min(end, length)

    def _seconds(self, item: Item) -> float:
        start, end = self._window(item)
        return (end - start) / item.tempo / float(self._parts[item.run].trajectory.targets.tempo)

    @staticmethod
    def _require_length(seconds: float) -> None:
        if seconds > LONGEST_S:
            raise InputError(
                f"the sequence takes {seconds:.0f} s or more, and the limit is {LONGEST_S:g} s; "
                "divide it, and play the parts in turn with `imitate serve`"
            )

    def _require_same_robot(self, run: RunFolder) -> None:
        ours, theirs = _robot_of(self.basis), _robot_of(run)
        differs = difference(self.robot, run.robot())
        if differs := differs or next((f"the {key}" for key in ours if ours[key] != theirs.get(key)), ""):
            raise InputError(
                f"{self.basis.path} and {run.path} were not learned on one robot: they differ in {differs}"
            )

    @property
    def basis(self) -> RunFolder:
        """The run whose trials identify the robot. Time on one foot tells most about its legs."""
        if not (tried := [name for name, run in self.runs.items() if not run.rehearsed]):
            raise InputError("a sequence needs a run with trials on the robot, and these were only rehearsed")
        return self.runs[max(tried, key=lambda n: (self._parts[n].trajectory.targets.contacts == 0).sum())]

    @property
    def name(self) -> str:
        """For a run that is made of it."""
        return self.file.stem if self.file else "sequence"

    def text(self) -> str:
        """As a sequence file, with absolute paths."""
        plain = asdict(Item(""))
        items = (asdict(replace(item, run=str(self.runs[item.run].path.resolve()))) for item in self.items)
        entries = [{key: value for key, value in item.items() if value != plain[key]} for item in items]
        return yaml.safe_dump({"format": FORMAT, "sequence": entries}, sort_keys=False, allow_unicode=True)

    def joined(self) -> tuple[HumanMotion, Reference]:
        """Its teacher, and the balanced reference. Raises InputError."""
        kinematics, parts = Kinematics(self.robot), []
        for item in self.items:
            part = self._parts[item.run]
            if item.start or item.end:
                part = part.cut(kinematics, *self._window(item))
            if item.mirror:
                part = part.mirrored(kinematics)
            if item.tempo != 1:
                part = part.at_speed(kinematics, item.tempo)
            parts += [part] * item.repeat
        teacher, reference = joined(kinematics, parts)
        self._require_length(teacher.duration)
        return teacher, reference
