"""A URDF's `<joint>` element, read as numbers.

Soft limits narrow the range, in simulation too, and two of 0 count as none. Planned motions keep within the
acceleration limit, but live mirroring and balance feedback do not. `jerk` is not read.
"""

import math
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from imitation_ros.robot.solids import numbers_of

SOFT_LIMITS, UNBOUNDED = ("soft_lower_limit", "soft_upper_limit"), (-math.inf, math.inf)


@dataclass(frozen=True)
class Joint:
    """A joint that is not fixed, and the link that it moves. Radians, seconds and newton metres.

    A range, speed or torque that the file does not give is 0.

    Attributes:
        lower, upper: Its range, within any `soft` limits.
        leader: The joint that it mimics, if any. Its angle is then `multiplier * leader + offset`.
        soft: The lower and upper limit of its `<safety_controller>`.
        acceleration: The lesser of the acceleration and deceleration limits of URDF 1.2.
    """

    name: str
    kind: str
    link: str
    lower: float
    upper: float
    speed: float
    torque: float
    leader: str = ""
    multiplier: float = 1.0
    offset: float = 0.0
    soft: tuple[float, float] = UNBOUNDED
    acceleration: float = math.inf


def end_of(joint: Element, end: str) -> str:
    """The name of a joint's `parent` or `child` link."""
    return next((link.get("link", "") for link in joint.findall(end)), "")


def _number(element: Element | None, name: str, default: float = 0.0) -> float:
    return (
        default if element is None or name not in element.attrib else float(numbers_of(element, name, "0")[0])
    )


def _soft_limits(safety: Element | None) -> tuple[float, float]:
    """Two limits of 0 are urdfdom's defaults, which exporters write out. They mean that there are none."""
    lower, upper = (_number(safety, *default) for default in zip(SOFT_LIMITS, UNBOUNDED, strict=True))
    return UNBOUNDED if lower == upper == 0 else (lower, upper)


def read_joint(element: Element) -> Joint:
    """Raises ValueError."""
    limit, mimic = element.find("limit"), element.find("mimic")
    lower, upper, speed, torque = (_number(limit, name) for name in ("lower", "upper", "velocity", "effort"))
    soft = _soft_limits(element.find("safety_controller"))
    if lower < upper:
        lower, upper = max(lower, soft[0]), min(upper, soft[1])
    elif lower == upper == 0 and math.isfinite(soft[1] - soft[0]):
        lower, upper = soft
    return Joint(
        element.get("name", ""), element.get("type", ""), end_of(element, "child"),
        lower, upper, speed, torque, "" if mimic is None else mimic.get("joint", ""),
        _number(mimic, "multiplier", 1.0), _number(mimic, "offset"), soft,
        min(_number(limit, name) or math.inf for name in ("acceleration", "deceleration")),
    )  # fmt: skip


def soft_limits_bind(element: Element) -> bool:
    """Whether a joint's soft limits change its range. Raises ValueError."""
    joint, limit = read_joint(element), element.find("limit")
    return (joint.lower, joint.upper) != (_number(limit, "lower"), _number(limit, "upper"))
