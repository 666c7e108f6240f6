"""Our reading of the maker's registers, packets and files, against the maker's own."""

from importlib.resources import files

import numpy as np
import pytest
import yaml
from bus_rig import OP3, BusRig
from robot_rig import Cable

from imitation_ros.errors import InputError
from imitation_ros.hardware.dynamixel.bus import Bus, finish
from imitation_ros.hardware.dynamixel.control_table import span
from imitation_ros.hardware.dynamixel.emulated_devices import packet
from imitation_ros.hardware.dynamixel.encoders import Encoders
from imitation_ros.robot.dynamixel import read_dynamixels

KNEE = OP3.joint_index("r_knee")
MAKERS_NAMES = {
    "model": "Model Number", "firmware": "Firmware Version", "id": "ID", "baud": "Baud Rate",
    "return_delay": "Return Delay Time", "drive_mode": "Drive Mode", "operating_mode": "Operating Mode",
    "highest": "Max Position Limit", "lowest": "Min Position Limit", "torque": "Torque Enable",
    "error": "Hardware Error Status", "gains": "Position D Gain,Position I Gain,Position P Gain",
    "feedforward": "Feedforward 2nd Gain,Feedforward 1st Gain", "watchdog": "Bus Watchdog",
    "profile": "Profile Acceleration,Profile Velocity", "goal": "Goal Position", "tick": "Realtime Tick",
    "position": "Present Position", "decivolts": "Present Input Voltage", "celsius": "Present Temperature",
}  # fmt: skip


@pytest.mark.parametrize("model", ["xm430_w350", "xl430_w250", "xh540_w270", "xl330_m288"])
def test_the_registers_are_where_the_sdk_has_them(model):
    text = (files("dynamixel_easy_sdk") / "control_table" / f"{model}.model").read_text()
    rows = [line.split("\t") for line in text.partition("Address\tSize\tData Name")[2].strip().splitlines()]
    makers = {name: (int(address), int(size)) for address, size, name in rows}
    for register, names in MAKERS_NAMES.items():
        spans = [makers[name] for name in names.split(",")]
        assert span(register) == (spans[0][0], sum(size for _, size in spans))


def test_a_packet_is_as_in_the_manual_and_data_that_looks_like_a_header_gets_through():
    assert packet(1, 1, b"") == bytes.fromhex("ff ff fd 00 01 03 00 01 19 4e")
    cable, data = Cable(), b"\xff\xff\xfd\x00"
    pieces = iter(np.array_split(np.frombuffer(packet(7, 0x55, b"\0" + data), np.uint8), 16))

    def deliver(_):
        cable.arrived = next(pieces).tobytes()

    assert finish(Bus(cable, 2_000_000, lambda: 0.0).read({7: (126, 4)}), deliver) == {7: (0, data)}


def test_counts_mean_what_they_do_to_the_makers_software():
    assert Encoders(OP3).to_angles(np.full(20, 3072)) == pytest.approx([np.pi / 2] * 20)
    assert Encoders(OP3).to_angles(np.full(20, 3072 - 4096)) == pytest.approx([np.pi / 2] * 20)
    felt = OP3.dynamixel.board.per_count @ [16400, 16400, 16400, 16384, 16384, 16384]
    assert felt == pytest.approx(np.outer([np.radians(1000), 9.80665], [-1, -1, 1]).ravel(), rel=1e-4)


def test_the_makers_offsets_are_found_and_added_to_the_goals(tmp_path, monkeypatch):
    file = tmp_path / "share/op3_tuning_module/data/offset.yaml"
    file.parent.mkdir(parents=True)
    file.write_bytes(
        b"offset:\r\n  r_knee: 0.05\r\n  l_el: 1e-16\r\ninit_pose_for_offset_tuner:\r\n  r_knee: 3\r\n"
    )
    monkeypatch.setenv("AMENT_PREFIX_PATH", f"/nowhere:{tmp_path}")
    rig = BusRig().arm()
    assert rig.encoders.file == str(file)
    assert rig.tables["goal"][KNEE] == round(2048 + (OP3.stance[KNEE] + 0.05) * 2048 / np.pi)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("r_knee: 0.1", "no `offset`"),
        ("offset: {knee: 0}", "valid names"),
        ("offset: {r_knee: 2}", "radians"),
        ("offset: {r_knee: much}", "much"),
        ("offset: {", "offset.yaml"),
    ],
)
def test_bad_offsets_are_refused(tmp_path, text, words):
    (tmp_path / "offset.yaml").write_text(text)
    with pytest.raises(InputError, match=words):
        Encoders(OP3, str(tmp_path / "offset.yaml"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"ids": {"r_knee": 1}}, "lacks l_hip_yaw"),
        ({"ids": dict.fromkeys(OP3.joints, 1)}, "must differ"),
        ({"signs": 2}, "1 or -1"),
        ({"baud": 250000}, "valid names"),
        ({"gains": {"p": 1e6, "i": 0, "d": 0}}, "16383"),
        ({"board": {"axes": ["x", "y", "-z"]}}, "right-handed"),
    ],
)
def test_a_bad_description_of_the_bus_is_refused(change, words):
    section = yaml.safe_load(OP3.path.read_text())["dynamixel"]
    with pytest.raises(InputError, match=words):
        read_dynamixels(section | change | {"board": section["board"] | change.get("board", {})}, OP3.joints)
