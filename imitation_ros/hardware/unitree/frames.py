"""The bytes of a state and of a command. With numpy and zlib they cost a hundredth of the IDL serialiser."""

import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.unitree import SLOTS

Record = Any  # a numpy structured array with no dimensions
_KEYS = ("R1", "L1", "start", "select", "R2", "L2", "F1", "F2", "A", "B", "X", "Y")  # from bit 0
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_RELAXED_DAMPING = 3.0  # N m s/rad, as in Unitree's own passive state


def _struct(**fields: Any) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


def _checksum(struct: bytes) -> int:
    """CRC-32/MPEG-2 of all 32-bit words but the last. That is zlib's CRC with the bits reversed."""
    words = np.frombuffer(struct, "<u4")[:-1].byteswap().tobytes()
    reflected = zlib.crc32(words.translate(_REVERSED_BITS)) ^ 0xFFFFFFFF
    return int.from_bytes(reflected.to_bytes(4, "little").translate(_REVERSED_BITS), "big")


def _mark_fields(record: Record) -> None:
    for name in record.dtype.names:
        if record[name].dtype.names:
            _mark_fields(record[name])
        else:
            record[name] = np.frombuffer(b"\xff" * 4, record[name].dtype)[0]


class Layout:
    """Converts between a message's C struct, which the CRC covers, and its CDR payload.

    CDR does not pad before a nested struct. So the first motor's `mode` comes two bytes earlier than in
    memory, and all that follows it four.
    """

    def __init__(self, **fields: Any) -> None:
        self._dtype = _struct(**fields, reserve=("<u4", 4), crc="<u4")
        self._motors = self._dtype.fields["motors"][1]  # type: ignore[index]
        _mark_fields(marked := self.blank())
        self._mask = np.frombuffer(marked.data, np.uint8)

    def blank(self) -> Record:
        """A message of zeros."""
        return np.zeros((), self._dtype)

    def encode(self, record: Record) -> bytes:
        """The payload, with its CRC."""
        struct, at = bytes(record.data), self._motors
        crc = _checksum(struct).to_bytes(4, "little")
        return b"".join((struct[: at - 2], struct[at : at + 2], struct[at + 4 : -4], crc))

    def decode(self, payload: bytes) -> tuple[Record | None, bool]:
        """The message, or None if the payload has another size; and whether its CRC is right."""
        if len(payload) != self._dtype.itemsize - 4:
            return None, False
        at = self._motors
        padded = b"\0\0".join((payload[: at - 2], payload[at - 2 : at], payload[at:]))
        struct = (np.frombuffer(padded, np.uint8) & self._mask).tobytes()  # a sender's padding is arbitrary
        record = np.frombuffer(struct, self._dtype).reshape(())
        return record, _checksum(struct) == int.from_bytes(struct[-4:], "little")


# `terms` are q, dq, tau, kp and kd.
COMMAND = Layout(
    mode_pr="u1", mode_machine="u1", motors=(_struct(mode="u1", terms=("<f4", 5), reserve="<u4"), SLOTS)
)
_IMU = _struct(
    quaternion=("<f4", 4), gyro=("<f4", 3), acceleration=("<f4", 3), rpy=("<f4", 3), celsius="<i2"
)  # fmt: skip
# `motion` is q, dq, ddq and tau_est, and `celsius` is the casing's and the winding's.
_MOTOR_STATE = _struct(
    mode="u1", motion=("<f4", 4), celsius=("<i2", 2), volts="<f4", sensor=("<u4", 2), error="<u4",
    reserve=("<u4", 4),
)  # fmt: skip
STATE = Layout(
    version=("<u4", 2), mode_pr="u1", mode_machine="u1", tick="<u4", imu=_IMU, motors=(_MOTOR_STATE, SLOTS),
    remote=("<u2", 20),
)  # fmt: skip


def key_mask(*keys: str) -> int:
    """The bits of these keys in the second word of a state's `remote`."""
    return sum(1 << _KEYS.index(key) for key in keys)


def pressed(state: Record, mask: int) -> bool:
    """Whether all keys of a `key_mask` are down."""
    return int(state["remote"][1]) & mask == mask


def encode_command(machine: int, slots: Array, terms: Iterable[Array]) -> bytes:
    """A command's payload. Ankles and waist go as pitch and roll, and the other slots' motors are off.

    Args:
        machine: The robot's `mode_machine`.
        slots: (joints,) the index of each joint's motor.
        terms: (joints,) each: the angles, speeds, stiffness, damping and torques.
    """
    angles, speeds, stiffness, damping, torques = terms
    record = COMMAND.blank()
    record["mode_machine"], motors = machine, record["motors"]
    motors["mode"][slots] = 1
    motors["terms"][slots] = np.array((angles, speeds, torques, stiffness, damping)).T
    return COMMAND.encode(record)


def command_terms(command: Record, slots: Array) -> Array:
    """(5, joints) the `terms` of `encode_command`. Those of a motor that is off are zero."""
    motors = command["motors"][slots]
    return motors["terms"].T[[0, 1, 3, 4, 2]].astype(float) * (motors["mode"] == 1)


def damping_terms(joints: int) -> Array:
    """(5, joints) the `terms` with which motors only resist motion."""
    return np.outer([0, 0, 0, _RELAXED_DAMPING, 0], np.ones(joints))
