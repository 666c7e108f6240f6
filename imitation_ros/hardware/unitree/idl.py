"""Unitree's DDS types. Names, order and widths make up the type hash, which must equal the robot's.

A one-byte field must be `byte`. Cyclone 11 announces `uint8` as a kind of type that the robot's 0.10.2 does
not know, and that can crash the robot's side during discovery.
"""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, dataclass_transform

from cyclonedds.idl import IdlStruct
from cyclonedds.idl.annotations import autoid, final
from cyclonedds.idl.types import array, byte, float32, int16, int32, int64, sequence, uint16, uint32

from imitation_ros.robot.unitree import SLOTS

_HG, _API = "unitree_hg.msg.dds_.", "unitree_api.msg.dds_."
_LITTLE_ENDIAN_CDR = b"\0\1\0\0"


@dataclass_transform()
def _struct(kind: type) -> Any:
    return dataclass(final(autoid("sequential")(kind)))


def _raw(kind: Any) -> Any:
    """Leave a type's bytes to `frames`: a message has only a `payload`, and the fields only announce it."""
    kind.serialize = lambda message, **_: _LITTLE_ENDIAN_CDR + message.payload
    kind.deserialize = lambda data: SimpleNamespace(payload=data[len(_LITTLE_ENDIAN_CDR) :])
    return kind


@_struct
class MotorCmd(IdlStruct, typename=_HG + "MotorCmd_"):
    mode: byte
    q: float32
    dq: float32
    tau: float32
    kp: float32
    kd: float32
    reserve: uint32


@_raw
@_struct
class LowCmd(IdlStruct, typename=_HG + "LowCmd_"):
    mode_pr: byte
    mode_machine: byte
    motor_cmd: array[MotorCmd, SLOTS]
    reserve: array[uint32, 4]
    crc: uint32


@_struct
class ImuState(IdlStruct, typename=_HG + "IMUState_"):
    quaternion: array[float32, 4]
    gyroscope: array[float32, 3]
    accelerometer: array[float32, 3]
    rpy: array[float32, 3]
    temperature: int16


@_struct
class MotorState(IdlStruct, typename=_HG + "MotorState_"):
    mode: byte
    q: float32
    dq: float32
    ddq: float32
    tau_est: float32
    temperature: array[int16, 2]
    vol: float32
    sensor: array[uint32, 2]
    motorstate: uint32
    reserve: array[uint32, 4]


@_raw
@_struct
class LowState(IdlStruct, typename=_HG + "LowState_"):
    version: array[uint32, 2]
    mode_pr: byte
    mode_machine: byte
    tick: uint32
    imu_state: ImuState
    motor_state: array[MotorState, SLOTS]
    wireless_remote: array[byte, 40]
    reserve: array[uint32, 4]
    crc: uint32


@_struct
class BmsState(IdlStruct, typename=_HG + "BmsState_"):
    version_high: byte = 0
    version_low: byte = 0
    fn: byte = 0
    cell_vol: array[uint16, 40] = (0,) * 40
    bmsvoltage: array[uint32, 3] = (0,) * 3
    current: int32 = 0
    soc: byte = 0
    soh: byte = 0
    temperature: array[int16, 12] = (0,) * 12
    cycle: uint16 = 0
    manufacturer_date: uint16 = 0
    bmsstate: array[uint32, 5] = (0,) * 5
    reserve: array[uint32, 3] = (0,) * 3


@_struct
class Identity(IdlStruct, typename=_API + "RequestIdentity_"):
    id: int64
    api_id: int64


@_struct
class Lease(IdlStruct, typename=_API + "RequestLease_"):
    id: int64


@_struct
class RequestPolicy(IdlStruct, typename=_API + "RequestPolicy_"):
    priority: int32
    noreply: bool


@_struct
class RequestHeader(IdlStruct, typename=_API + "RequestHeader_"):
    identity: Identity
    lease: Lease
    policy: RequestPolicy


@_struct
class Request(IdlStruct, typename=_API + "Request_"):
    header: RequestHeader
    parameter: str
    binary: sequence[byte] = ()


@_struct
class Status(IdlStruct, typename=_API + "ResponseStatus_"):
    code: int32


@_struct
class ResponseHeader(IdlStruct, typename=_API + "ResponseHeader_"):
    identity: Identity
    status: Status


@_struct
class Response(IdlStruct, typename=_API + "Response_"):
    header: ResponseHeader
    data: str
    binary: sequence[byte] = ()
