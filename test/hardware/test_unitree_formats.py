"""Unitree's messages, and what a description says of its link."""

import subprocess
import sys
from dataclasses import fields
from importlib.util import find_spec

import numpy as np
import pytest
import yaml

from imitation_ros.cli import main
from imitation_ros.errors import InputError
from imitation_ros.hardware.unitree import address, frames
from imitation_ros.robot.description import described_robot, load_robot

G1 = load_robot("g1")
WAIST = ["waist_roll_joint", "waist_pitch_joint"]
WRISTS = [f"{side}_wrist_{axis}_joint" for side in ("left", "right") for axis in ("pitch", "yaw")]
HIPS = ["left_hip_pitch_joint", "right_hip_pitch_joint"]
needs_dds = pytest.mark.skipif(not find_spec("cyclonedds"), reason="needs the extra `unitree`")


def crc_of(payload):
    return int.from_bytes(payload[-4:], "little")


def test_the_crc_has_the_makers_values():
    assert crc_of(frames.COMMAND.encode(frames.COMMAND.blank())) == 0xFE172F9F
    damping = np.outer([0, 0, 0, 8, 0], np.ones(29))
    assert crc_of(frames.encode_command(5, np.arange(29), damping)) == 0xE61896D2


@needs_dds
def test_the_type_hashes_are_the_makers():
    from imitation_ros.hardware.unitree import idl

    hashes = {idl.LowCmd: "6569fc15f0d47aa8600b9e91fbbc", idl.LowState: "2f38296b52aa0230b92d378b1e39"}
    for kind, pinned in hashes.items():
        assert kind.__idl__.get_type_info().minimal.typeid_with_size.type_id.value.hex() == pinned


@needs_dds
def test_no_type_has_a_field_that_crashes_the_robots_dds():
    from imitation_ros.hardware.unitree import idl

    kinds = [kind for kind in vars(idl).values() if hasattr(kind, "__dataclass_fields__")]
    assert len(kinds) == 14
    assert not [field.name for kind in kinds for field in fields(kind) if "int8" in repr(field.type)]


@needs_dds
def test_the_fast_bytes_are_those_of_the_idl_serialiser():
    from imitation_ros.hardware.unitree import idl

    slots, terms = np.array([0, 3, 28]), np.arange(15.0).reshape(5, 3)
    payload = frames.encode_command(5, slots, terms)
    command = idl.LowCmd.__idl__.deserialize(b"\0\1\0\0" + payload)
    assert (command.mode_pr, command.mode_machine, command.motor_cmd[1].mode) == (0, 5, 0)
    assert command.motor_cmd[3] == idl.MotorCmd(mode=1, q=1, dq=4, kp=7, kd=10, tau=13, reserve=0)
    assert idl.LowCmd.__idl__.serialize(command)[4:] == payload
    assert (frames.command_terms(frames.COMMAND.decode(payload)[0], slots) == terms).all()

    motors = [idl.MotorState(1, k, 2, 0, 3, [40, 50], 48, [0, 0], 4 * k, [0] * 4) for k in range(35)]
    imu = idl.ImuState([1, 0, 0, 0], [4, 5, 6], [7, 8, 9], [0, 0, 0], 30)
    sent = idl.LowState([0, 0], 0, 5, 1234, imu, motors, bytes([0, 0, 0x20, 0x02] + [0] * 36), [0] * 4, 0)
    state, intact = frames.STATE.decode(idl.LowState.__idl__.serialize(sent)[4:])
    assert not intact and (state["mode_machine"], state["tick"]) == (5, 1234)
    assert state["imu"]["gyro"].tolist() == [4, 5, 6] and state["imu"]["acceleration"].tolist() == [7, 8, 9]
    knee = state["motors"][3]
    assert (knee["motion"].tolist(), knee["celsius"].tolist(), knee["error"]) == ([3, 2, 0, 3], [40, 50], 12)
    assert frames.pressed(state, frames.key_mask("L2", "B"))
    assert not frames.pressed(state, frames.key_mask("L2", "A"))


def test_the_crc_covers_every_field_and_no_padding():
    payload, spoiled = frames.STATE.encode(frames.STATE.blank()), []
    for index in range(len(payload)):
        spoiled.append(frames.STATE.decode(payload[:index] + b"\x5a" + payload[index + 1 :])[1])
    assert len(payload) == 2088 and sum(spoiled) == 2 + 1 + 3 * 34
    assert frames.STATE.decode(payload[:-4]) == (None, False)


def without(joints, entry):
    if isinstance(entry, dict):
        return {key: without(joints, value) for key, value in entry.items() if key not in joints}
    return [item for item in entry if item not in joints] if isinstance(entry, list) else entry


def variant(locked=(), **changes):
    document = without(locked, yaml.safe_load(G1.path.read_text())) | {"locked": list(locked)} | changes
    for side, points in document["points"].items():
        points["wrist"] = f"{side}_wrist_roll_joint"
    return described_robot(G1.path, document)


@pytest.mark.parametrize(
    ("locked", "limits", "machines"),
    [
        ([], {}, [5, 13]),
        (WAIST, {}, [6, 14]),
        (WAIST + WRISTS, {}, [4]),
        ([], {"effort": dict.fromkeys(HIPS, 139), "velocity": dict.fromkeys(HIPS, 20)}, [11, 15]),
        ([], {"velocity": dict.fromkeys(HIPS, 20)}, [5, 11, 13, 15]),
        (WRISTS, {}, []),
    ],
)
def test_a_description_fits_the_machines_that_have_its_joints_and_can_meet_its_limits(
    locked, limits, machines
):
    link = variant(locked, limits=limits).unitree
    assert [machine for machine, misfit in link.misfits.items() if not misfit] == machines
    assert link.slots.tolist() == [k for k, joint in enumerate(G1.joints) if joint not in locked]


def test_two_joints_cannot_share_a_slot():
    section = yaml.safe_load(G1.path.read_text())["unitree"]
    with pytest.raises(InputError, match="slots must differ"):
        variant(unitree=section | {"slots": section["slots"] | {"left_knee_joint": 0}})


@needs_dds
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("probe --robot g1", "give --interface"),
        ("bridge --robot g1", "give --interface"),
        ("relax --robot g1 --interface nowhere0", "unknown network interface"),
        ("probe --robot g1 --interface lo --domain 233", "from 0 to 232"),
        ("bridge --robot g1 --interface lo --port /dev/null", "takes no --port"),
        ("probe --robot op3 --interface lo", "is for a Unitree robot"),
        ("mirror --robot g1 --interface lo", "is for the real backend"),
        ("emulate --robot g1 --listen 0", "takes no --listen"),
    ],
)
def test_a_wrong_address_is_refused_in_one_line(arguments, words, capsys):
    assert main(arguments.split()) == 2
    assert words in (said := capsys.readouterr().err) and said.count("\n") == 1


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setattr(address, "find_spec", lambda _: None)
    assert main(["bridge", "--robot", "g1", "--interface", "lo"]) == 2
    assert "`unitree` extra" in capsys.readouterr().err


@needs_dds
def test_no_domain_is_deleted_at_exit_where_cyclone_can_hang():
    from unitree_rig import free_address

    script = """
import os, sys
from cyclonedds.core import Entity
from imitation_ros.hardware.unitree.address import Address
from imitation_ros.hardware.unitree.network import Network, _domain
Entity._delete = lambda self, _, write=os.write: write(1, type(self).__name__.encode() + b" ")
Network(Address("lo", int(sys.argv[1]))).close()
_domain.cache_clear()  # as the interpreter does when it ends
"""
    with free_address() as free:
        deleted = subprocess.check_output([sys.executable, "-c", script, str(free.domain)], text=True)
    assert deleted.split() == ["DomainParticipant"]
