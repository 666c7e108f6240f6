"""Identifying and weighing a robot from the torques that its motors report, against the simulator's truth."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from tasks import teacher

from imitation_ros.balance.reference import make_reference
from imitation_ros.errors import InputError
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.identification.identify import identify, same_robot
from imitation_ros.imitation.identification.weighing import load_change
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.imitation.trial import Trial
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.robot.body_parts import body_parts
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Readings
from imitation_ros.robot.specimen import Specimen
from imitation_ros.runs.findings import findings, notes_on
from imitation_ros.runs.playback.load_check import require_same_weight
from imitation_ros.sim.device import SimulatedDevice
from imitation_ros.sim.simulator import Simulator
from imitation_ros.sim.world import Variation

G1 = load_robot("g1")
KINEMATICS, DESCRIBED = Kinematics(G1), Specimen.described(G1)
ELBOW, KG, SPECIMEN = "right_elbow_joint", 4.0, Variation(specimen=2)
LEGS = np.r_[G1.segments["left_leg"], G1.segments["right_leg"]]


@pytest.fixture(scope="module")
def gentle():
    """A gentle trial of a flawed G1 with a load, the truth about that robot, and what is identified."""
    human = teacher()
    base = make_reference(
        KINEMATICS, human.motion, DirectRetargeter(G1).retarget(human.motion.points), "copy"
    )
    planner = Planner(G1, ActionSpace.through(base, human.motion.times, human.latent), PlannerSettings())
    attempt = planner.propose(Request("gentle", base), Knowledge(DESCRIBED, None), 1)
    simulator = Simulator(G1, {ELBOW: KG}, SPECIMEN)
    trial = Trial(attempt, simulator.run(attempt.motion), simulator.loop.state, simulator.loop.backed_out_s)
    assert trial.completed
    trial, flaws = Trial.from_arrays(trial.to_arrays()), simulator.world.flaws
    truth = replace(
        DESCRIBED,
        extra_masses=KINEMATICS.masses * (flaws.masses - 1) + KG * (np.array(["", *G1.joints]) == ELBOW),
        trunk_shift=flaws.trunk_shift,
        zeros=flaws.zeros,
        imu_mount=flaws.imu_mount,
        strength=flaws.strength,
        friction=flaws.motors.dry_friction,
        lag=np.full(len(G1.joints), flaws.delay_s),
    )
    return trial, truth, identify([Measurement(KINEMATICS, trial)])[0]


def centre_over_soles(specimen, angles):
    """(2, 2) m from each sole to the centre of mass, with the inertial unit reading level."""
    kinematics = specimen.kinematics(G1)
    kinematics.update_joints(angles + specimen.zeros)
    return Rotation.from_rotvec(-specimen.imu_mount).apply(kinematics.centre() - kinematics.soles)[:, :2]


def test_one_gentle_trial_places_the_centre_of_mass_in_poses_that_it_never_took(gentle):
    _, truth, found = gentle
    poses = G1.stance + np.random.default_rng(0).uniform(-0.4, 0.4, (20, len(G1.joints)))

    def error(specimen):
        return np.sqrt(
            np.mean([(centre_over_soles(specimen, q) - centre_over_soles(truth, q)) ** 2 for q in poses])
        )

    assert error(found) < 0.004 and error(DESCRIBED) > 0.015


def test_it_finds_the_load_the_weight_over_the_strength_the_friction_and_the_delay(gentle):
    _, truth, found = gentle
    knees = [G1.joint_index(f"{side}_knee_joint") for side in ("left", "right")]
    burdens = [s.kinematics(G1).mass / s.strength[knees].mean() for s in (found, truth)]
    assert burdens[0] == pytest.approx(burdens[1], rel=0.03)
    assert found.extra_masses[G1.joint_index(ELBOW) :].sum() == pytest.approx(KG, abs=0.6)
    errors = [np.abs(s.friction - truth.friction)[LEGS].mean() for s in (found, DESCRIBED)]
    assert errors[0] < 0.7 * errors[1]
    assert found.lag == pytest.approx(truth.lag, abs=0.002) and abs(truth.lag[0] - G1.servo_lag) > 0.004
    assert not found.compliance.any() and not found.inertia.any()
    said = findings(G1, notes_on(G1, found, found.extra_masses))
    assert any(finding.text.startswith("Its motors work as if its right forearm were") for finding in said)
    assert not same_robot(G1, found, replace(truth, extra_masses=0 * truth.extra_masses))


def test_a_trial_without_torques_is_identified_by_its_tracking_errors(gentle):
    trial = gentle[0]
    positions = Readings.of([sample._replace(demands=np.zeros(0)) for sample in trial.readings.samples()])
    found = identify([Measurement(KINEMATICS, replace(trial, readings=positions))])[0]
    assert not positions.torques.size and (found.strength == 1).all() and found.compliance.any()


def standing(payloads, strength=1.0, spread=0.0):
    """Readings at the stance, held without the controller. The hips spread the feet by `spread` N m."""
    (device := SimulatedDevice(G1, payloads, SPECIMEN)).reset()
    device.world.flaws.strength[:] *= strength
    hips = [np.array(G1.joints) == f"{side}_hip_roll_joint" for side in ("left", "right")]
    command, samples = device.command_for(G1.stance)._replace(torques=spread * (1.0 * hips[0] - hips[1])), []
    device.busy = False
    for _ in range(150):
        device.write(command)
        samples.append(device.read())
    return Readings.of(samples[-100:])


def test_the_same_load_passes_on_another_day_and_a_missing_or_an_extra_one_does_not(gentle):
    trial, loaded, bare = gentle[0].readings, standing({ELBOW: KG}, strength=1.06, spread=12.0), standing({})
    learned = trial.part(slice(-20, None))
    assert np.abs(loaded.torques.mean(axis=0) - learned.torques.mean(axis=0))[LEGS].max() > 8
    assert load_change(KINEMATICS, learned, loaded) is None
    require_same_weight(G1, trial, loaded)
    for before, now, kg in ((learned, bare, -KG), (bare, loaded, KG)):
        change = load_change(KINEMATICS, before, now)
        assert body_parts(G1)[change.link] in ("right forearm", "right upper arm")
        assert change.kg == pytest.approx(kg, rel=0.35)
    with pytest.raises(InputError, match=r"changed by about \S+ kg less at its right"):
        require_same_weight(G1, trial, bare)
