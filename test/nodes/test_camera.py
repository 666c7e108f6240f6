import io

import numpy as np
import pytest
from mirror_rig import general_model
from PIL import Image as Pillow
from robot_processes import IMITATE, Person, imitate, new_namespace, started
from sensor_msgs.msg import CompressedImage, Image, JointState
from video_rig import write_video

from imitation_ros.errors import InputError
from imitation_ros.mocap.video.decoding import pictures
from imitation_ros.nodes.image_messages import from_image
from imitation_ros.nodes.messages import SAMPLES, from_stamp, to_stamp
from imitation_ros.retarget.model_file import save_model


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    save_model(path := tmp_path_factory.mktemp("model") / "general.npz", general_model())
    return path


def test_images_are_read_with_their_padding_and_their_order_of_colours():
    rows = np.tile(np.array([10, 20, 200] * 4 + [0] * 4, np.uint8), 2)
    message = Image(height=2, width=4, step=16, encoding="bgr8", data=rows.tobytes())
    Pillow.new("RGB", (4, 2), (200, 20, 10)).save(file := io.BytesIO(), "PNG")
    for image in (message, CompressedImage(data=file.getvalue())):
        assert np.array_equal(from_image(image), np.full((2, 4, 3), [200, 20, 10]))
    for bad in (
        Image(encoding="16UC1"),
        Image(encoding="rgb8", height=2, step=9),
        CompressedImage(data=b"no"),
    ):
        with pytest.raises(InputError):
            from_image(bad)


def test_a_file_is_mirrored_as_a_camera_would_be(model, shared, tmp_path):
    path = write_video(tmp_path / "a.mp4", pictures(shared / "video" / "upper_body.mkv", 0, 1.2))
    done = imitate("mirror", "--camera", path, "--model", model)
    assert done.returncode == 0, done.stderr
    assert "following" in done.stdout and done.stdout.endswith("back in its stance\n")


def test_a_person_who_crouches_on_an_image_topic_bends_the_knees(model, robot, shared):
    _, picture = next(pictures(shared / "video" / "squat.mp4", 1.1, longest_side=640))
    image = Image(height=640, width=360, step=1080, encoding="rgb8", data=picture.tobytes())
    image.header.stamp, knee = to_stamp(77), robot.joint_index("lleg_joint_4")
    namespace, angles, answers = new_namespace(), [], []
    with started(*IMITATE, "mirror", "--model", model, "--namespace", namespace, "--images", "webcam"):
        operator = Person(namespace)
        operator.create_subscription(JointState, "joint_states", angles.append, SAMPLES)
        operator.create_subscription(JointState, "mirror/certainty", answers.append, SAMPLES)
        images = operator.create_publisher(Image, "webcam", 1)
        operator.create_timer(0.06, lambda: images.publish(image))
        operator.until(lambda: answers and angles and angles[-1].position[knee] > robot.stance[knee] + 0.3)
        operator.destroy_node()
        operator.context.shutdown()
    assert from_stamp(answers[-1].header.stamp) == 77
