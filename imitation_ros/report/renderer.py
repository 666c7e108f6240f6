"""Pictures of surfaces, through PyBullet's software renderer, which needs no display."""

import copy

import numpy as np
from PIL import Image

from imitation_ros.arrays import Array, unit
from imitation_ros.report.scene.surfaces import box_corners
from imitation_ros.report.stage import FALLEN, LIGHT, PITCH, YAW, Take
from imitation_ros.robot.kinematics import quaternion
from imitation_ros.sim.bullet import bullet, silenced

_DISTANCE = 12.0  # widths of the picture. From this far the view is nearly parallel, as the page's is.
_MOST_FACES = 20_000  # of one shape, which keeps it within PyBullet's buffer
_TOWARDS_EYE = np.array([np.cos(PITCH) * np.cos(YAW), np.cos(PITCH) * np.sin(YAW), np.sin(PITCH)])


class Camera:
    """Looks at `at` and takes in `span` metres across a picture of `size` pixels, columns first."""

    def __init__(self, at: Array, span: float, size: tuple[int, int]) -> None:
        distance, aspect = _DISTANCE * span, size[0] / size[1]
        self.size = size
        self.view = bullet.computeViewMatrix(at + distance * _TOWARDS_EYE, at, (0, 0, 1))
        self.projection = bullet.computeProjectionMatrixFOV(
            np.degrees(2 * np.arctan(span / aspect / 2 / distance)), aspect, distance / 2, 2 * distance
        )

    def pixels(self, points: Array) -> Array:
        """(n, 2) the column and row of `points` (n, 3)."""
        clip = np.c_[points, np.ones(len(points))] @ np.reshape(self.view, (4, 4))
        clip = clip @ np.reshape(self.projection, (4, 4))
        return (clip[:, :2] / clip[:, 3:] * [1, -1] + 1) / 2 * self.size

    def around(self, points: Array) -> tuple["Camera", tuple[int, int]]:
        """A camera for just the part of the picture that holds `points` (n, 3), and that part's corner."""
        seen, whole = self.pixels(points), np.array(self.size)
        first = np.clip(np.floor(seen.min(axis=0)) - 1, 0, whole - 1).astype(int)
        size = np.clip(np.ceil(seen.max(axis=0)) + 1, first + 1, whole).astype(int) - first
        zoom, part = np.diag([*whole / size, 1, 1]), copy.copy(self)
        zoom[3, :2] = (whole - 2 * first - size) / size * [1, -1]
        part.size, part.projection = (
            tuple(size.tolist()),
            (np.reshape(self.projection, (4, 4)) @ zoom).ravel(),
        )
        return part, tuple(first.tolist())


class Renderer:
    """Draws one take, in a PyBullet world of its own."""

    def __init__(self, take: Take) -> None:
        with silenced():
            self._take, self._world = take, {"physicsClientId": bullet.connect(bullet.DIRECT)}
        self._bodies = []
        for surface in take.surfaces:
            for first in range(0, len(surface.faces), _MOST_FACES):
                corners = surface.vertices[surface.faces[first : first + _MOST_FACES]]
                normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
                shape = bullet.createVisualShape(
                    bullet.GEOM_MESH,
                    vertices=corners.reshape(-1, 3).tolist(),
                    indices=list(range(3 * len(corners))),
                    normals=normals.repeat(3, axis=0).tolist(),
                    **self._world,
                )
                self._bodies.append((bullet.createMultiBody(0, -1, shape, **self._world), surface))

    def close(self) -> None:
        """Free the world."""
        bullet.disconnect(**self._world)

    def picture(self, frame: int, camera: Camera) -> Image.Image:
        """The figure at `frame`, on a clear background. Only the box about it is rendered, for speed."""
        corners = box_corners(self._take.surfaces, self._take.transforms[frame])
        part, corner = camera.around(corners.reshape(-1, 3))
        image = Image.new("RGBA", camera.size)
        image.paste(self._rendered(frame, part), corner)
        return image

    def _rendered(self, frame: int, camera: Camera) -> Image.Image:
        reddened = 0.45 * (frame >= self._take.falls_from)
        for body, surface in self._bodies:
            at = self._take.transforms[frame, surface.part]
            bullet.resetBasePositionAndOrientation(body, at[:3, 3], quaternion(at[:3, :3]), **self._world)
            colour = (1 - reddened) * np.array(surface.colour) + reddened * np.array(FALLEN)
            bullet.changeVisualShape(body, -1, rgbaColor=[*colour, 1], **self._world)
        *_, colours, _, bodies = bullet.getCameraImage(
            *camera.size, camera.view, camera.projection, lightDirection=unit(LIGHT + _TOWARDS_EYE),
            lightAmbientCoeff=0.5, lightDiffuseCoeff=0.55, lightSpecularCoeff=0, **self._world,
        )  # fmt: skip
        image = np.array(colours, np.uint8).reshape(*camera.size[::-1], 4)
        image[..., 3] = 255 * (np.reshape(bodies, camera.size[::-1]) >= 0)
        return Image.fromarray(image)
