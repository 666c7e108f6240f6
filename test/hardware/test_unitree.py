"""Each fault of Unitree's link, on the emulator."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

pytest.importorskip("cyclonedds")

from unitree_rig import G1, free_address, running_rig

from imitation_ros.control.device import DeviceFault
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.hardware.emulator import Scenario
from imitation_ros.hardware.unitree import collapse, frames, monitor, network
from imitation_ros.hardware.unitree.address import Address
from imitation_ros.hardware.unitree.emulator import UnitreeEmulator
from imitation_ros.hardware.unitree.probe import findings
from imitation_ros.hardware.unitree.receiver import Receiver
from imitation_ros.hardware.unitree.relax import relax

TIPPED = np.array([[0.6, 0, 0.8], [0, 1, 0], [-0.8, 0, 0.6]])


@pytest.fixture(scope="module")
def shared_rig():
    with running_rig() as rig:
        rig.run(0.5)
        rig.heard_before_arming = len(rig.heard)
        yield rig


@pytest.fixture
def rig(shared_rig, monkeypatch):
    """Armed, and on its hoist. The limits that go by the wall clock are shortened."""
    monkeypatch.setattr(monitor, "_QUIET_S", 0.1)
    monkeypatch.setattr(monitor, "_ROUND_S", 0.02)
    shared_rig.alive, shared_rig.device.at_rest = True, False
    shared_rig.mend()
    return shared_rig.arm()


def swinging(rig):
    """A command that no pose could be left with: soft, and moving."""
    ones = np.ones(len(G1.joints))
    return rig.device.command_for(G1.stance)._replace(speeds=ones, stiffness=9 * ones, torques=ones / 2)


def beside(rig, job):
    """What `job` makes of the robot, with a participant of its own."""
    with closing(network.Network(rig.address)) as other, ThreadPoolExecutor() as pool:
        result = pool.submit(job, G1, other)
        rig.until(result.done)
        return result.result()


def assert_latched(rig, words, state="fault"):
    assert rig.loop.state == state and words in rig.loop.reason
    rig.mend()
    rig.run(0.2)
    assert rig.loop.state == state and not rig.device.enabled


def test_nothing_is_sent_before_arming_and_then_one_command_a_period(rig):
    assert rig.heard_before_arming == 0
    rig.run(0.1)
    assert set(np.diff(rig.heard[-20:])) == {4}


def test_a_sample_has_the_measurements_and_the_newest_command(rig):
    rig.drive(command := swinging(rig))
    rig.run(0.004)
    sample = rig.device.read()
    assert np.allclose(rig.emulator.command.terms, command.terms) and (sample.command == command.angles).all()
    assert np.allclose(sample.angles, G1.stance) and np.allclose(sample.acceleration, [0, 0, 9.8], atol=0.5)
    assert np.allclose(sample.demands, 0.5 + G1.motors.damping, atol=1e-4)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("error", "right_knee_joint reports the fault 0x4"),
        ("heat", "right_knee_joint is too hot"),
        ("battery", "the battery is below 20%"),
    ],
)
def test_a_fault_freezes_the_robot_and_latches(rig, fault, words):
    rig.emulator.inject(fault)
    rig.until(lambda: rig.loop.state == "fault")
    last = rig.emulator.command
    rig.run(0.1)
    assert rig.holds(last) and rig.heard[-1] > rig.emulator.now_ms - 8
    with pytest.raises(ImitationError, match=words):
        rig.loop.arm()
    assert_latched(rig, words)


def test_the_remote_freezes_the_robot_at_once_and_damps_it_if_kept_down(rig):
    rig.drive(command := swinging(rig))
    rig.alive, rig.emulator.keys = True, collapse.DAMPING_KEYS
    rig.run(0.01)
    assert rig.loop.state == "fault" and "L2+B" in rig.loop.reason
    rig.run(1.9)
    assert rig.holds(command)
    rig.run(0.2)
    assert rig.damping
    assert_latched(rig, "only damp", "fallen")


def test_a_command_that_is_not_finite_is_never_sent(rig):
    rig.drive(command := swinging(rig))
    rig.drive(command._replace(torques=np.nan * command.torques))
    with pytest.raises(DeviceFault, match="not finite"):
        rig.until(rig.device.read)
    rig.step()
    assert rig.holds(command)


def test_a_few_spoiled_states_are_dropped_and_are_no_fault(rig, monkeypatch):
    monkeypatch.setattr(rig.emulator._outward, "_shares", np.array([0.2, 0.2, 0, 0]))
    before = rig.device.monitor.receiver.rejected
    rig.run(0.5)
    assert rig.loop.state == "running" and rig.device.monitor.receiver.rejected > before + 10


def test_a_link_that_stalls_latches_when_it_comes_back(rig):
    rig.emulator.inject("unplug")
    rig.run(0.2)
    rig.mend()
    assert_latched(rig, "no command for 0.2")


def test_a_silent_link_latches_and_gets_no_old_command_when_it_comes_back(rig, monkeypatch):
    monkeypatch.setattr(monitor, "SILENT_S", 0.4)
    rig.emulator.inject("unplug")
    rig.until(lambda: rig.loop.state == "fault")
    assert_latched(rig, "fallen silent")
    assert rig.silent_for(0.2)


def test_another_writer_is_not_fought(rig):
    rig.emulator.inject("intruder")
    rig.until(lambda: rig.loop.state == "fault")
    assert rig.silent_for(0.2)
    with pytest.raises(ImitationError, match="another program writes to rt/lowcmd"):
        rig.loop.arm()
    assert_latched(rig, "another program")
    assert rig.silent_for(0.2)


def test_a_second_robot_in_the_domain_is_noticed(rig):
    with closing(network.Network(rig.address)) as other:
        network.send(other.writer(network.STATES), frames.STATE.encode(rig.emulator._state()))
        rig.loop.turn()
    assert_latched(rig, "a second robot")
    assert rig.silent_for(0.1)


@pytest.mark.parametrize(
    ("machine", "words"), [(4, "it lacks waist_roll_joint"), (11, "another gear"), (9, "does not list it")]
)
def test_other_hardware_is_refused(rig, monkeypatch, machine, words):
    monkeypatch.setattr(rig.emulator, "machine", machine)
    assert rig.silent_for(0.05)
    with pytest.raises(ImitationError, match=f"mode_machine, {machine}, does not fit g1.yaml: .*{words}"):
        rig.loop.arm()


def test_the_built_in_controller_keeps_the_motors_until_the_operator_relaxes_the_robot(rig):
    rig.loop.stop()
    rig.emulator.inject("builtin")
    rig.loop.arm()  # no answer has told of it yet
    rig.until(lambda: not rig.loop.pending)
    assert not rig.device.enabled and "the built-in controller (ai) has the motors" in rig.loop.reason
    found = beside(rig, lambda *given: list(findings(*given)))
    assert [each.subject for each in found if each.problems] == ["built-in controller"]
    assert rig.emulator.controller and rig.silent_for(0.05)
    assert beside(rig, relax) == "ai"
    assert rig.damping and not rig.emulator.controller


def test_relaxing_is_refused_while_a_run_holds_the_robot(rig):
    rig.device.at_rest = True
    with pytest.raises(ImitationError, match="another program"):
        beside(rig, relax)
    assert not rig.damping


def test_the_watchdog_takes_over_from_a_hung_controller_and_that_latches(rig):
    rig.drive(command := swinging(rig))
    hung_ms = rig.emulator.now_ms
    rig.until(lambda: rig.holds(command), slowdown=5)
    assert 60 < rig.emulator.now_ms - hung_ms < 100
    rig.device.write(command)  # what it was computing
    rig.step()
    assert rig.holds(command)
    rig.alive = True
    rig.run(0.01)
    assert_latched(rig, "the watchdog took over")
    assert rig.holds(command)


def test_a_pause_at_rest_is_bridged(rig):
    rig.device.at_rest = True
    rig.drive(command := swinging(rig))
    rig.until(lambda: rig.holds(command), slowdown=5)
    rig.until(rig.device.read)
    assert rig.device.enabled


def test_the_watchdog_damps_a_robot_that_topples_and_the_controller_never_stiffens_it(rig, monkeypatch):
    rig.drive(command := swinging(rig))
    rig.until(lambda: rig.holds(command))
    with monkeypatch.context() as tipping:
        tipping.setattr(rig.emulator, "_upright", TIPPED)
        rig.until(lambda: rig.damping)
    rig.alive = True
    for _ in range(10):
        rig.step()
        assert rig.damping
    assert_latched(rig, "toppled", "fallen")


def test_a_hung_controller_that_wakes_leaves_a_relaxed_robot_alone(rig):
    rig.drive(command := swinging(rig))
    rig.until(lambda: rig.holds(command))
    beside(rig, relax)
    rig.device.hold()
    rig.alive = True
    rig.run(0.1)
    assert rig.damping and rig.loop.state == "fault"


def test_a_watchdog_holds_for_a_dead_controller_and_gives_way_to_the_next(rig):
    rig.drive(command := swinging(rig))
    old = rig.device.watchdog
    old._channel.close()
    rig.device._network.close()
    rig.until(lambda: rig.holds(command))
    rig.connect()
    assert old.process.poll() is None and rig.loop.state == "disarmed"
    rig.arm().until(lambda: old.process.poll() is not None)
    assert rig.loop.state == "running"


def test_a_robot_does_not_move_without_its_watchdog(rig):
    rig.device.watchdog.process.kill()
    rig.until(lambda: rig.loop.state == "fault")
    with pytest.raises(ImitationError, match="the watchdog has ended"):
        rig.loop.arm()
    rig.device.close()
    rig.connect()


def test_a_stopped_robot_stands_and_damps_only_once_it_topples():
    with running_rig() as rig:
        rig.attended = True
        rig.arm().until(lambda: rig.loop.state == "ready", slowdown=0)
        rig.loop.stop()
        rig.run(1.5)
        assert rig.loop.state == "disarmed" and rig.emulator.world.root_pose()[2] > 0.7 and not rig.damping
        rig.emulator.inject("push")
        rig.until(lambda: rig.damping, slowdown=0)
        assert rig.loop.state == "fallen" and rig.emulator.world.imu_motion()[0][2, 2] < np.cos(0.45)


@pytest.mark.parametrize("loopback", [True, False])
def test_unitrees_simulator_is_taken_on_loopback_only_and_timed_by_its_motion(loopback):
    with free_address() as address, closing(network.Network(address)) as ours:
        receiver = Receiver(ours)
        receiver._loopback = loopback
        with closing(network.Network(address)) as theirs:
            writer, state, fresh = theirs.writer(network.STATES), frames.STATE.blank(), []
            for step_s, speed in ((0, 0.3), (0.002, 0.5), (0, 0.5), (0.004, -0.2)):
                state["motors"]["motion"][3, :2] = state["motors"]["motion"][3, 0] + step_s * speed, speed
                network.send(writer, frames.STATE.encode(state)[:-4] + bytes(4))
                fresh.append(receiver.poll())
    assert fresh == [loopback, loopback, False, loopback]
    assert receiver.time == pytest.approx(0.006 * loopback)


def test_the_emulator_stays_on_loopback():
    with pytest.raises(InputError, match="lo only"):
        UnitreeEmulator(G1, Address("nowhere0", 1), Scenario())
