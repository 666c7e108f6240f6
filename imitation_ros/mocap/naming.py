"""Naming maps, which give each label its role on the body, and the choice of one for a file.

A map is a YAML file. Letter case, punctuation and a prefix that one person's labels share are ignored.

    version             1.
    title               Optional: its name in messages. By default it is the file's.
    sides               Optional: what `{side}` stands for, by default [L, R]. Each side may have several
                        words, as in [[L, Left], [R, Right]].
    side_at_either_end  Optional: if true, "{side}_KNEE" matches KNEE_L too.
    points              For each role, a name or a list of names with the best first.
    segments            Optional: further markers that move with the `pelvis`, `chest`, `thigh`, `shank`,
                        `foot`, `upperarm` or `forearm`.
    also                Optional: names that tell this map from a similar one.
    inferred            Optional: true if a model made the markers up, as OpenCap's does. They then turn
                        neither the head nor the hands.

A bare role such as `knee` is the joint's centre, and the others are markers on the skin. Every name needs
`{side}` in it, except those of `sacrum`, `face`, `occiput`, `vertex`, `pelvis` and `chest`. Each joint needs
one of its alternatives on both sides:

    hip       `hip`; or `asis` with `psis` or `sacrum`; or `waist_front` with `waist_back` or `sacrum`.
    knee      `knee` or `knee_lateral`, and optionally `knee_medial`.
    ankle     `ankle` or `ankle_lateral`, and optionally `ankle_medial`.
    toe       `toe`, `toe_top`, `toe_tip` or `toe_lateral`, and optionally `toe_medial` and `heel`. If the
              hips, knees and ankles are joint centres, missing toes are guessed from the shanks.
    shoulder  `shoulder` or `acromion`.
    elbow     `elbow` or `elbow_lateral`, and optionally `elbow_medial`.
    wrist     `wrist` or `wrist_lateral`, and optionally `wrist_medial`.

These are optional, and show how the head and the hands are turned:

    head  `head_front` or `face`, with `head_back` or `ear`; or `face`, `occiput` and `vertex`.
    hand  `wrist_lateral` with `wrist_medial` for the twist, and `knuckle` for the bend; or the knuckles
          `index` and `little`.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from imitation_ros.arrays import Array
from imitation_ros.body import PARTS, POINTS, SIDES
from imitation_ros.errors import InputError, unknown_name
from imitation_ros.resources import share_path
from imitation_ros.schema import Pair, Schema, one_of
from imitation_ros.text import about, require_file
from imitation_ros.yaml_files import reading

VERSION = 1
MAX_MAP_BYTES = 100_000
MAX_LABEL = 200  # characters; a longer label is no name that we know
SIDED_ROLES = (
    *PARTS,
    *("heel", "asis", "psis", "waist_front", "waist_back", "acromion", "toe_top", "toe_tip"),
    *(part + face for part in PARTS[1:4] + PARTS[5:] for face in ("_lateral", "_medial")),
)
CENTRAL_ROLES = ("sacrum",)
# These only show how the head and the hands are turned.
SIDED_EXTREMITY_ROLES = ("head_front", "head_back", "ear", "knuckle", "index", "little")
CENTRAL_EXTREMITY_ROLES = ("face", "occiput", "vertex")
_EXTREMITY_ROLES = (
    *CENTRAL_EXTREMITY_ROLES,
    *(side + role for side in SIDES for role in SIDED_EXTREMITY_ROLES),
)
SIDED_SEGMENTS = ("thigh", "shank", "foot", "upperarm", "forearm")
CENTRAL_SEGMENTS = ("pelvis", "chest")
# The markers at the front and the back of the pelvis. A sacrum may replace those at the back.
PELVIS_ROLES = (("waist_front", "waist_back"), ("asis", "psis"))
# The roles from which each joint is placed, best first.
SOURCES = {
    "hip": ("hip", "asis", "waist_front"),
    "knee": ("knee", "knee_lateral"),
    "ankle": ("ankle", "ankle_lateral"),
    "toe": ("toe", "toe_top", "toe_tip", "toe_lateral"),
    "shoulder": ("shoulder", "acromion"),
    "elbow": ("elbow", "elbow_lateral"),
    "wrist": ("wrist", "wrist_lateral"),
}
_PREFIX_ROLES = ("lshoulder", "lacromion", "lhip", "lasis")  # their labels show each person's prefix


class UnknownNames(InputError):
    """No naming map knows a file's labels."""


def plain(name: str) -> str:
    """`name` in lower case, with letters and digits only."""
    return re.sub(r"[\W_]", "", name.lower())


def _as_names(entry: object) -> list[str]:
    names: list = entry if isinstance(entry, list) else [entry]
    if not all(isinstance(name, str) and plain(name) for name in names):
        raise ValueError('expected a name or a list of names; put quotes round a name such as "{side}KNE"')
    return names


_Names = Annotated[list[str], BeforeValidator(_as_names)]


class NamingMap(Schema):
    """One naming convention, as its YAML file has it."""

    version: int
    title: str
    sides: Pair[_Names] = Field(default=[["L"], ["R"]])
    side_at_either_end: bool = False
    inferred: bool = False
    points: dict[str, _Names]
    segments: dict[str, _Names] = Field(default={})
    also: _Names = Field(default=[])

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not all(self.sides) or set(map(plain, self.sides[0])) & set(map(plain, self.sides[1])):
            raise ValueError("`sides` must be two different words, or two lists of words, for left and right")
        _ = self.labels
        return self

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """The `plain` labels that may stand for each role, best first. Roles are as in `Body`."""
        segments = self._expanded(self.segments, "segment", SIDED_SEGMENTS, CENTRAL_SEGMENTS)
        tracking = {f"{key}:{at}": [name] for key, names in segments for at, name in enumerate(names)}
        roles = SIDED_ROLES + SIDED_EXTREMITY_ROLES, CENTRAL_ROLES + CENTRAL_EXTREMITY_ROLES
        return dict(self._expanded(self.points, "role", *roles)) | tracking

    def _expanded(
        self, table: dict[str, list[str]], kind: str, sided: Sequence[str], central: Sequence[str]
    ) -> Iterator[tuple[str, list[str]]]:
        """The entries of `table` for each side, with `{side}` filled in."""
        for key, names in table.items():
            sides = {"": self.sides[0] + self.sides[1]}
            if one_of(kind, key, (*sided, *central)) in sided:
                if not all("{side}" in name for name in names):
                    raise InputError(f"every name for {key!r} needs {{side}} in it")
                if self.side_at_either_end:
                    names = [form for name in names for form in (name, name.replace("{side}", "") + "{side}")]
                sides = dict(zip(SIDES, self.sides, strict=True))
            for side, words in sides.items():
                labels = (plain(name.replace("{side}", word)) for name in names for word in words)
                yield side + key, list(dict.fromkeys(labels))


@dataclass(frozen=True)
class Body:
    """One person among a file's points.

    Attributes:
        title: That of the naming map.
        roles: The column of each landmark ("lknee_lateral"), and then of each marker that only tracks a
            segment, which has the segment's name and a number ("lthigh:0").
        subject: The prefix of this person's labels; it may be empty.
        score: How many labels the map knew.
        extremities: The column of each point that was measured on the head, a wrist or a hand.
    """

    title: str
    roles: dict[str, int]
    subject: str = ""
    score: int = 0
    extremities: dict[str, int] = field(default_factory=dict)

    def landmarks(self, positions: Array) -> dict[str, Array]:
        """The positions (..., 3) of the landmarks by role, out of all `positions` (..., points, 3)."""
        return {role: positions[..., column, :] for role, column in self.roles.items() if ":" not in role}


def missing_joints(roles: Collection[str]) -> list[str]:
    """The joints, as in `human.POINTS`, that landmarks with these `roles` cannot place."""

    def both(role: str) -> bool:
        return all(side + role in roles for side in SIDES)

    placed = {joint for joint in POINTS if any(joint[0] + role in roles for role in SOURCES[joint[1:]])}
    backed = (both(front) and (both(back) or "sacrum" in roles) for front, back in PELVIS_ROLES)
    if not both("hip") and not any(backed):
        placed -= {"lhip", "rhip"}
    return [joint for joint in POINTS if joint not in placed]


def lacks_only_toes(roles: Collection[str]) -> bool:
    """Whether these are keypoints of the whole body but its feet, which `guessed_toes` can add."""
    legs = all(side + part in roles for side in SIDES for part in PARTS[:3])
    return legs and missing_joints(roles) == [side + "toe" for side in SIDES]


def require_full_body(body: Body, advice: str = "") -> None:
    """Raise InputError unless `body` has points for every joint. A map that knew few labels is not named."""
    if missing := missing_joints(body.roles):
        known = "no naming map knows its" if len(missing) > len(PARTS) else f"read as {body.title}, it has no"
        advice = advice or "if they are there under other names, describe them with --names"
        raise InputError(f"no full body: {known} points for {', '.join(missing)}; {advice}")


def read_map(path: Path) -> NamingMap:
    """The map in a YAML file. Raises InputError, naming the file, if it is not one."""
    with about(f"naming map {path}"):
        require_file(path, MAX_MAP_BYTES)
    with reading(path, as_text=True) as document:
        if not isinstance(document, dict) or document.get("version") != str(VERSION):
            raise InputError(f"it must say `version: {VERSION}`; newer versions need a newer imitation_ros")
        return NamingMap.parse({"title": path.stem} | document)


@cache
def _shipped_maps() -> list[NamingMap]:
    return [read_map(path) for path in sorted(share_path("config", "naming").glob("*.yaml"))]


def find_body(labels: Sequence[str], subject: str = "", names: str = "") -> Body:
    """The person whose points these are, under the map that knows most of them.

    Args:
        labels: The points' names. Letter case, punctuation and a prefix common to one person are ignored.
        subject: The prefix of the person wanted, if there are several.
        names: The path of a naming map to use in place of those that ship.

    Raises:
        InputError: No label is known, or there are several people and `subject` picks none of them.
    """
    maps = [read_map(Path(names))] if names else _shipped_maps()
    columns: dict[str, int] = {}
    for column, label in enumerate(labels):
        columns.setdefault(plain(label[:MAX_LABEL]), column)
    best: dict[str, Body] = {}
    for naming in maps:
        known = [name for role in _PREFIX_ROLES for name in naming.labels.get(role, [])]
        prefixes = {label.removesuffix(name) for label in columns for name in known if label.endswith(name)}
        for prefix in sorted(prefixes):
            body = _match(naming, prefix, columns, labels)
            if prefix not in best or _merit(body) > _merit(best[prefix]):
                best[prefix] = body
    if not best:
        shown = ", ".join(repr(label[:30]) for label in labels[:4])
        raise UnknownNames(
            f"no full body: no naming map knows its {len(labels)} points ({shown}...); "
            "if they do cover a body, describe them with --names"
        )
    body = _choose(best, subject)
    counts = Counter(labels)
    if all(counts[labels[column]] > 1 for role, column in body.roles.items() if ":" not in role):
        raise InputError("it holds several subjects under the same labels; export one, or give each a prefix")
    return body


def _choose(best: dict[str, Body], subject: str) -> Body:
    """One of the bodies found under each prefix."""
    fewest = min(len(missing_joints(body.roles)) for body in best.values())
    people = {prefix: body for prefix, body in best.items() if len(missing_joints(body.roles)) == fewest}
    if subject:
        if plain(subject) in best:
            return best[plain(subject)]
        if list(people) == [""]:
            raise InputError("its labels name no subject; leave out --subject")
        raise unknown_name("subject", subject, (body.subject for body in people.values()))
    if len(people) > 1 and fewest < len(SOURCES):
        listed = ", ".join(repr(body.subject) for body in people.values())
        raise InputError(f"it holds several subjects ({listed}); choose one with --subject")
    return max(people.values(), key=_merit)


def _merit(body: Body) -> tuple[int, int]:
    return -len(missing_joints(body.roles)), body.score


def _match(naming: NamingMap, prefix: str, columns: dict[str, int], labels: Sequence[str]) -> Body:
    found = (
        (role, [columns[prefix + name] for name in names if prefix + name in columns])
        for role, names in naming.labels.items()
    )
    roles = {role: candidates[0] for role, candidates in found if candidates}
    extremities = {role: column for role, column in roles.items() if role[1:].startswith("wrist")}
    extremities |= {role: roles.pop(role) for role in _EXTREMITY_ROLES if role in roles}
    label = labels[next(iter(roles.values()))]
    subject = next(label[:end] for end in range(len(label) + 1) if plain(label[:end]) == prefix)
    others = {prefix + plain(name) for name in naming.also} & columns.keys()
    return Body(
        naming.title, roles, subject, len(roles) + len(others), {} if naming.inferred else extremities
    )
