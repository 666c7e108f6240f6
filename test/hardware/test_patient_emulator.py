"""A patient emulator beside the slowest host there can be, which runs only while it is waited for."""

import math
from contextlib import suppress
from types import SimpleNamespace

import pytest
from robot_rig import Rig, wave

NOISE = {"corrupt": 0.02, "drop": 0.02, "duplicate": 0.02, "split": 0.3}


class Over(Exception):
    pass


def serve(rig, monkeypatch, until):
    """Run the emulator's own loop. Returns the seconds for which it has waited."""
    cable, clock = rig.cable, SimpleNamespace(now=0.0)

    def sleep(seconds):
        clock.now += seconds
        while rig.alive and rig.loop.turn():
            pass

    def read():
        if until() or rig.relay.now_ms > 20_000:
            raise Over
        data, cable.sent = cable.sent, b""
        return data

    def write(data):
        cable.arrived += data

    fake_time = SimpleNamespace(monotonic=lambda: clock.now, sleep=sleep)
    monkeypatch.setattr("imitation_ros.hardware.emulator.time", fake_time)
    with suppress(Over):
        rig.emulator.run(SimpleNamespace(read=read, write=write), math.inf, patient=True)
    return clock.now


def heard(rig):
    """Until the bridge's next answer is on the cable, since a silent host is not waited for."""
    rig.run(1, lambda: rig.cable.sent)
    return rig


@pytest.mark.parametrize(("faults", "baud"), [(NOISE, 0), ({}, 115_200)], ids=["noisy", "slow"])
def test_a_motion_plays_through_on_a_poor_link(robot, calibration, monkeypatch, faults, baud):
    rig = heard(Rig(calibration, faults, baud).arm())
    rig.loop.play(wave(robot))
    serve(rig, monkeypatch, lambda: rig.loop.state != "running")
    assert (rig.loop.state, rig.loop.reason) == ("done", "")
    assert (rig.device.lost > 0) == bool(faults)


def test_a_host_that_is_gone_is_not_waited_for_without_end(robot, calibration, monkeypatch):
    rig = Rig(calibration).arm()
    rig.loop.play(wave(robot))
    rig.run(0.5)
    heard(rig).alive, end_ms = False, rig.relay.now_ms + 1000
    assert 0 < serve(rig, monkeypatch, lambda: rig.relay.now_ms > end_ms) < 3
    assert "watchdog lost the bridge" in rig.events[-1]
