"""The keys of a description file. Lengths are metres and angles degrees, unless a unit is given.

The keys from `limits` on are optional. A figure "by joint" is one number, or a map by joint that may have a
`default`. Names of joints and links are checked later, once the URDF has been read and corrected.

    format           From 1 to `FORMAT`. Format 3 added `collada_up_axis`, and 4 added `motors`.
    name             The name in reports, and a physical robot's default namespace.
    urdf             The path of the URDF or xacro file, from the YAML file.
    segments         The joints of `left_leg`, `right_leg`, `torso`, `left_arm` and `right_arm`. The last
                     three may be empty. A joint in no segment keeps its stance angle, unless it is of a neck
                     or a wrist.
    points           For `left` and `right`, the joint, link or frame whose origin stands for the human's
                     `hip`, `knee`, `ankle`, `shoulder`, `elbow` and `wrist`.
    feet             For `left` and `right`: the `link` or frame that carries the sole, with x forward and z
                     up; the `centre` of the tread in that frame; and its `size`, as length and width. The
                     optional `pads` are four pressure pads by name, each with its x and y in that frame, one
                     toward each corner.
    stance           By joint name, the pose in which every motion begins and ends. Both soles are flat, the
                     knees a little bent, the face forward, and each thumb points the way that its elbow
                     bends. A joint that is not named is as near to 0 as it can be.
    servo_lag        Seconds: the time constant with which a joint follows its target or, with `motors`, the
                     delay of a command.
    imu              The `link` in whose axes the inertial unit reads, which may be turned or lie beyond the
                     waist; its `gyro_range` (degrees a second), `gyro_bandwidth` (Hz) and
                     `accelerometer_range` (m/s^2).
    limits           By joint: `effort` (peak N m), `velocity` (rad/s), `lower` and `upper`. They replace the
                     URDF's, soft limits included.
    guessed_limits   The same for simulation only, and within the URDF's soft limits.
    base             The link at which the robot begins.
    upright          The roll, pitch and yaw of the axes forward, left and up in that link's frame.
    collada_up_axis  If true, each COLLADA mesh is turned so that the up axis that it states becomes z.
    locked           Joints that are taken as fixed.
    frames           Further frames by name, each with a `link`, `xyz` and `rpy`.
    shapes           By link, boxes in place of its collision geometry, each with a `size`, `xyz` and `rpy`.
                     Shapes that overlap in the stance are not kept apart.
    servos           By joint, at the joint: `stiffness` (N m/rad), `damping` (N m s/rad) and `rotor_inertia`
                     (kg m^2). Without them, servos count as rigid until a trial shows otherwise.
    motor_counts     Signed encoder counts a degree by joint name, in the vendor's order. Only the HOAP-2's
                     link and its vendor files use them.

`motors`, in place of `servos`, take a position, a speed, two gains and a torque. Behind ros2_control they get
positions only. All these keys are needed, and all but `rate` are by joint:

    rate                Commands a second. The simulator rounds the period to a multiple of 2 ms.
    stiffness, damping  N m/rad and N m s/rad, with which the robot holds its pose when no controller runs.
    rotor_inertia       kg m^2, at the joint.
    dry_friction        N m.
    viscous_friction    N m s/rad.
    full_torque_speed   rad/s up to which a motor has its `effort`. The torque that drives it then falls
                        linearly, to none at its `velocity`.

`dynamixel` is one bus with every joint on it, whose servos have the XM430's control table. It reads no pads.

    baud, rate                 The bus's bits a second, and cycles a second.
    ids                        By joint name.
    signs                      By joint: 1 where a servo counts up as its joint's angle grows, else -1. Count
                               2048 is an angle of 0.
    model                      By joint, the model number.
    gains                      By joint, the position gains `p`, `i` and `d`, as the registers take them.
                               `servos.stiffness` must be that of these gains.
    lowest_volts, hottest      Volts and degrees Celsius, beyond which the robot is stopped.
    offsets                    Optional: the maker's file of joint offsets, as `package/path`. Spaces separate
                               several places.
    board.id, board.model      Of the device on the bus that has the inertial unit.
    board.imu_address          Of its six signed 16-bit counts, the gyro's first.
    board.axes                 Which of its axes point forward, left and up when every joint is at 0.
    board.gyro_scale           Degrees a second for a count.
    board.accelerometer_scale  m/s^2 for a count.
    board.power_address        Optional: of its byte that switches the servos' power.

`unitree` is a link over Unitree's DDS topics, and needs `motors`. A description fits a machine that has
exactly its joints, and whose motors can meet its limits.

    slots            By joint name, its index in the messages. A variant leaves out the joints that it lacks,
                     and the rest keep their slots.
    motor_count      The number of slots of the complete robot.
    machines         By `mode_machine`: the slots that it `lacks`, and by slot the most `effort` (N m) and
                     `velocity` (rad/s) that a description may ask of it.
    hottest_casing   Degrees Celsius at which the robot is stopped. `hottest_winding` is the same.
    lowest_charge    Per cent of the battery, at which it is stopped too.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, TypeVar

import numpy as np
from pydantic import BeforeValidator, Field, NonNegativeFloat, PositiveFloat, StrictBool

from imitation_ros.arrays import Array
from imitation_ros.body import PARTS
from imitation_ros.errors import InputError
from imitation_ros.robot.dynamixel import BAUDS, Board, Dynamixels
from imitation_ros.robot.feet import FEET, Foot, at_four_corners
from imitation_ros.robot.humanoid import SEGMENTS, Motors
from imitation_ros.robot.joint import Joint
from imitation_ros.robot.solids import pose
from imitation_ros.robot.unitree import SLOTS, UnitreeLink
from imitation_ros.schema import ByName, ListOf, Pair, Schema, Triple, one_of, with_keys

FORMAT = 4  # each format only adds keys to the one before
_AXES = ("x", "y", "z", "-x", "-y", "-z")
T = TypeVar("T")
# One value for all joints, or a mapping by joint that may have a `default` for the rest.
ByJoint = Annotated[dict[str, T], BeforeValidator(lambda v: v if isinstance(v, dict) else {"default": v})]
Byte = Annotated[int, Field(ge=0, le=255)]
Word = Annotated[int, Field(ge=0, le=0xFFFF)]
DeviceId = Annotated[int, Field(ge=0, le=252)]
Gain = Annotated[int, Field(ge=0, le=16383)]
Slot = Annotated[int, Field(ge=0, lt=SLOTS)]
Limits = Annotated[
    dict[str, ByJoint[float]], with_keys("lower", "upper", "effort", "velocity", required=False)
]
ServoModel = Annotated[dict[str, ByJoint[PositiveFloat]], with_keys("stiffness", "damping", "rotor_inertia")]
Centres = Annotated[dict[str, str], with_keys(*(part for part in PARTS if part != "toe"))]


def some_joints(key: str, values: Mapping[str, T], joints: Sequence[str]) -> dict[str, T]:
    """The `ByJoint` entry `key`, for each joint that it gives a value. Raises InputError."""
    for name in values:
        one_of(f"joint in {key}", name, (*joints, "default"))
    return {name: v for name in joints if (v := values.get(name, values.get("default"))) is not None}


def all_joints(key: str, values: Mapping[str, float], joints: Sequence[str]) -> Array:
    """(joints,) the `ByJoint` entry `key`. Raises InputError if it leaves a joint out."""
    found = some_joints(key, values, joints)
    if missing := [name for name in joints if name not in found]:
        raise InputError(f"{key} lacks {', '.join(missing)}")
    return np.array(list(found.values()))


class Placed(Schema):
    """Something with a position, and a roll, pitch and yaw, in a link's frame."""

    xyz: Triple[float] = Field(default=[0, 0, 0])
    rpy: Triple[float] = Field(default=[0, 0, 0])

    @property
    def origin(self) -> Array:
        """(4, 4) from its frame to the link's."""
        return pose(self.xyz, np.radians(self.rpy))


class Frame(Placed):
    """An entry of `frames`."""

    link: str


class Box(Placed):
    """An entry of a link's `shapes`."""

    size: Triple[PositiveFloat]


class Sole(Schema):
    """One side of `feet`."""

    link: str
    centre: Triple[float]
    size: Pair[PositiveFloat]
    pads: ByName[Pair[float]] = Field(default={})

    def foot(self, side: str, links: Sequence[str]) -> Foot:
        """Raises InputError."""
        link, pads = one_of("link", self.link, links), np.reshape(list(self.pads.values()), (-1, 2))
        if self.pads and not at_four_corners(pads):
            raise InputError(f"feet.{side}.pads must be four, one toward each corner of the sole")
        return Foot(link, np.array(self.centre), np.array(self.size), tuple(self.pads), pads)


class ImuSection(Schema):
    """Degrees a second, Hz and m/s^2."""

    link: str
    gyro_range: PositiveFloat
    gyro_bandwidth: PositiveFloat
    accelerometer_range: PositiveFloat


class MotorsSection(Schema):
    """The section `motors`. `rate` is in Hz, and the other units are those of `Motors`."""

    rate: int = Field(ge=100, le=500)
    stiffness: ByJoint[PositiveFloat]
    damping: ByJoint[PositiveFloat]
    rotor_inertia: ByJoint[PositiveFloat]
    dry_friction: ByJoint[NonNegativeFloat]
    viscous_friction: ByJoint[NonNegativeFloat]
    full_torque_speed: ByJoint[PositiveFloat]

    def motors(self, joints: Sequence[str]) -> Motors:
        """Raises InputError."""
        values = {key: all_joints(f"motors.{key}", given, joints) for key, given in self if key != "rate"}
        return Motors(1 / self.rate, **values)


class BoardSection(Schema):
    """The device with the inertial unit. Its scales are degrees a second, and m/s^2, for each count."""

    id: DeviceId
    model: Word
    power_address: Byte | None = None
    imu_address: Byte
    axes: Triple[str]
    gyro_scale: PositiveFloat
    accelerometer_scale: PositiveFloat

    def board(self) -> Board:
        """Raises InputError."""
        axes = np.r_[np.eye(3), -np.eye(3)][[_AXES.index(one_of("axis", axis, _AXES)) for axis in self.axes]]
        if np.linalg.det(axes) < 0.5:
            raise InputError("dynamixel.board.axes must be right-handed, such as [-x, -y, z]")
        per_count = np.kron(np.diag([np.radians(self.gyro_scale), self.accelerometer_scale]), axes)
        return Board(self.id, self.model, self.power_address, self.imu_address, per_count)


class BusSection(Schema):
    """The section `dynamixel`."""

    baud: int
    rate: int = Field(ge=50, le=500)
    ids: dict[str, DeviceId]
    signs: ByJoint[int]
    model: ByJoint[Word]
    gains: Annotated[dict[str, ByJoint[Gain]], with_keys("p", "i", "d")]
    lowest_volts: PositiveFloat
    hottest: PositiveFloat
    offsets: str = ""
    board: BoardSection

    def bus(self, joints: Sequence[str]) -> Dynamixels:
        """The bus of a robot with these joints. Raises InputError."""
        one_of("baud rate", str(self.baud), map(str, BAUDS))
        given = {"ids": self.ids, "signs": self.signs, "model": self.model}
        ids, signs, models = (all_joints(f"dynamixel.{key}", given[key], joints) for key in given)
        gains = np.column_stack([all_joints(f"dynamixel.gains.{k}", self.gains[k], joints) for k in "pid"])
        if len({*ids, self.board.id}) <= len(joints):
            raise InputError("dynamixel.ids must differ from each other, and from the board's")
        if (np.abs(signs) != 1).any():
            raise InputError("dynamixel.signs must be 1 or -1")
        if not gains[:, 0].all():
            raise InputError("dynamixel.gains.p must be positive")
        limits, board = (self.lowest_volts, self.hottest), self.board.board()
        return Dynamixels(self.baud, 1 / self.rate, ids, signs, models, gains, *limits, self.offsets, board)


class Machine(Schema):
    """The hardware of one `mode_machine`. It goes by slots, so it holds in any variant's description."""

    lacks: ListOf[Slot] = Field(default=[])
    effort: dict[Slot, PositiveFloat] = Field(default={})
    velocity: dict[Slot, PositiveFloat] = Field(default={})

    def misfit(self, motors: int, joints: Mapping[int, Joint]) -> str:
        """How it differs from the `joints` in their slots. The complete robot has so many `motors`."""
        present = set(range(motors)) - set(self.lacks)
        if absent := [joint.name for slot, joint in joints.items() if slot not in present]:
            return f"it lacks {', '.join(absent)}. Describe the URDF of this variant (see docs/g1.md)"
        if more := sorted(present - set(joints)):
            return (
                f"it has motors in the slots {more} too. Describe the URDF of this variant (see docs/g1.md)"
            )
        for slot, joint in joints.items():
            for key, described in (("effort", joint.torque), ("velocity", joint.speed)):
                if described > (most := getattr(self, key).get(slot, np.inf)):
                    return f"{joint.name} has another gear. Give it at most {most:g} under `limits.{key}`"
        return ""


class UnitreeSection(Schema):
    """The section `unitree`."""

    slots: dict[str, Slot]
    motor_count: int = Field(ge=1, le=SLOTS)
    machines: dict[Annotated[int, Field(ge=1, le=255)], Machine]
    hottest_casing: PositiveFloat
    hottest_winding: PositiveFloat
    lowest_charge: float = Field(ge=0, le=100)

    def link(self, joints: Sequence[Joint]) -> UnitreeLink:
        """The link of a robot with these joints. Raises InputError."""
        slots = all_joints("unitree.slots", self.slots, [joint.name for joint in joints])
        if len(by_slot := dict(zip(slots.tolist(), joints, strict=True))) < len(joints):
            raise InputError("unitree.slots must differ from each other")
        misfits = {mode: machine.misfit(self.motor_count, by_slot) for mode, machine in self.machines.items()}
        return UnitreeLink(slots, misfits, self.hottest_casing, self.hottest_winding, self.lowest_charge)


class Description(Schema):
    """A whole file."""

    newest_format = FORMAT

    format: int
    name: str
    urdf: str
    segments: Annotated[dict[str, ListOf[str]], with_keys(*SEGMENTS)]
    points: Annotated[dict[str, Centres], with_keys(*FEET)]
    feet: Annotated[dict[str, Sole], with_keys(*FEET)]
    stance: ByName[float]
    servo_lag: PositiveFloat
    imu: ImuSection
    motor_counts: dict[str, float] = Field(default={})
    servos: ServoModel = Field(default={})
    motors: MotorsSection | None = None
    dynamixel: BusSection | None = None
    unitree: UnitreeSection | None = None
    base: str = ""
    upright: Triple[float] | None = None
    collada_up_axis: StrictBool = False
    locked: ListOf[str] = Field(default=[])
    frames: ByName[Frame] = Field(default={})
    limits: Limits = Field(default={})
    guessed_limits: Limits = Field(default={})
    shapes: ByName[ListOf[Box]] = Field(default={})
