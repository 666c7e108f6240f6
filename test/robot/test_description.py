import numpy as np
import pytest
import yaml
from tasks import KINEMATICS, ROBOT

from imitation_ros.errors import InputError
from imitation_ros.robot.description import load_robot


def test_the_hoap2_has_its_published_figures():
    assert len(ROBOT.joints) == 25
    assert KINEMATICS.mass == pytest.approx(7.16, abs=0.005)
    assert KINEMATICS.standing(np.zeros(25))[2] == pytest.approx(0.292)
    knee = ROBOT.joint_index("rleg_joint_4")
    assert np.degrees([ROBOT.lower[knee], ROBOT.upper[knee]]) == pytest.approx([-1, 130], abs=0.01)
    assert ROBOT.torque[knee] == 4.5


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (
            lambda d: d["segments"]["torso"].append("waist"),
            "unknown joint 'waist'; valid names: .*body_joint_1",
        ),
        (lambda d: d["feet"]["left"].update(link="paw"), "unknown link 'paw'; valid names: .*left_foot"),
        (lambda d: d["points"]["left"].pop("knee"), "points.left: it lacks knee"),
        (lambda d: d["stance"].update(lleg_joint_4=170), "lleg_joint_4 is outside its range"),
        (lambda d: d.update(servo_lag=0), "servo_lag: input should be greater than 0"),
        (lambda d: d.update(format=5), "format 5"),
        (lambda d: d.update(format="1"), "format must be a number with no quotes"),
        (lambda d: d.update(urdf="gone.urdf"), "cannot read the URDF"),
        (lambda d: d.update(stanse={}), "valid names: .*stance.*did you mean 'stance'"),
        (lambda d: d["segments"].update(left_leg=None), "segments.left_leg and .* need joints"),
        (lambda d: d["feet"]["left"]["pads"].popitem(), "feet.left.pads must be four"),
        (lambda d: d.update(limits={"effort": {"elbow": 1}}), "unknown joint in limits.effort 'elbow'"),
        (lambda d: d.update(frames=["tip"]), "frames: input should be a valid dictionary"),
        (
            lambda d: d.update(servos={"stiffness": {"body_joint_1": 9}, "damping": 1, "rotor_inertia": 1}),
            "servos.stiffness lacks .*lleg_joint_1",
        ),
    ],
)
def test_a_wrong_description_names_its_fault(tmp_path, change, said):
    document = yaml.safe_load(ROBOT.path.read_text()) | {"urdf": str(ROBOT.urdf.path)}
    change(document)
    (tmp_path / "robot.yaml").write_text(yaml.safe_dump(document))
    with pytest.raises(InputError, match=said):
        load_robot(tmp_path / "robot.yaml")
