"""When each foot bears on the floor.

A foot is down while its heel or its toe is low and not travelling. "Low" is measured from where the
lower foot last rested, so tiptoe, drift and a badly fitted foot do not read as flight.
"""

import numpy as np

from imitation_ros.arrays import Array, spans
from imitation_ros.mocap.filters import bridged, smooth, velocity
from imitation_ros.mocap.human import pair

ANKLE_HEIGHT, TOE_HEIGHT = 0.07, 0.025  # m above the floor in a flat foot
SPEED_SIGMA_S = 0.02
REST_SPEED, REST_S = 0.25, 0.1  # m/s and s: a point this slow for this long is at rest
LANDED_HEIGHT, LANDED_SPEED = 0.035, 0.3  # m and m/s: every contact has a moment below both
LIFTED_HEIGHT, LIFTED_SPEED = 0.05, 0.55  # and lasts until it is above either
FLIGHT_HEIGHT = 0.04  # m that both feet must clear for the body to be off the floor
FREE_FALL = 5.0  # m/s² downwards, above which the hips are not being carried
MIN_SWING_S, MIN_STANCE_S = 0.1, 0.08
MIN_STEP_HEIGHT, MIN_STEP_LENGTH = 0.025, 0.06  # m: a swing that is neither this high nor this long is noise
MIN_BELT_SPEED = 0.3  # m/s


def feet_of(points: Array) -> Array:
    """(frames, side, ankle or toe, 3) from joint centres (frames, 14, 3)."""
    return np.stack([pair(points, "ankle"), pair(points, "toe")], axis=2)


def belt_velocity(points: Array, rate: float) -> Array:
    """The velocity (3,) of the ground in m/s: zero, except on a treadmill."""
    feet = feet_of(points)
    heights = feet[..., 2] - np.percentile(feet[..., 2], 10, axis=0)
    lowest = heights.reshape(-1, 4).argmin(axis=1)
    moving = velocity(feet, rate, SPEED_SIGMA_S).reshape(-1, 4, 3)[np.arange(len(feet)), lowest]
    belt = np.median(moving, axis=0) * [1, 1, 0]
    hips = pair(points, "hip").mean(axis=1)
    travel = np.linalg.norm(hips[-1] - hips[0]) * rate / len(hips)
    return belt if np.linalg.norm(belt) > max(MIN_BELT_SPEED, 2 * float(travel)) else np.zeros(3)


def _over_ground(points: Array, rate: float) -> tuple[Array, Array]:
    """The feet as seen from the ground, which may be a belt, and their speeds (frames, 2, 2)."""
    times = np.arange(len(points)) / rate
    feet = feet_of(points) - times[:, None, None, None] * belt_velocity(points, rate)
    return feet, np.linalg.norm(velocity(feet, rate, SPEED_SIGMA_S), axis=-1)


def _falling(points: Array, rate: float) -> Array:
    rising = velocity(pair(points, "hip")[..., 2].mean(axis=1), rate, SPEED_SIGMA_S)
    return velocity(rising, rate, SPEED_SIGMA_S) < -FREE_FALL


def resting(points: Array, rate: float) -> Array:
    """(frames, side, ankle or toe): where a point of the lower foot is at rest below the hips."""
    feet, speeds = _over_ground(points, rate)
    rests = speeds < REST_SPEED
    for track in rests.reshape(len(rests), 4).T:
        for first, last in spans(track):
            track[first:last] = last - first >= min(REST_S * rate, len(track))
    soles = (feet[..., 2] - [ANKLE_HEIGHT, TOE_HEIGHT]).min(axis=2)
    bearing = (soles < soles.min(axis=1, keepdims=True) + LANDED_HEIGHT) & (
        soles < pair(points, "hip")[..., 2]
    )
    return rests & bearing[..., None] & ~_falling(points, rate)[:, None, None]


def planted_heights(feet: Array, rests: Array) -> Array:
    """(side, ankle or toe): the usual height of each point when its foot stands flat."""
    planted = np.tile(np.percentile(feet[..., 2].min(axis=1), 20, axis=0), (2, 1))
    flat = rests.all(axis=2)
    if flat.any():
        planted[:] = np.median(feet[flat][..., 2], axis=0)
    for side in range(2):
        if flat[:, side].any():
            own = np.median(feet[flat[:, side], side, :, 2], axis=0)
            planted[side] += np.clip(own - planted[side], -0.015, 0.015)
    return planted


def find_contacts(points: Array, rate: float, window: Array) -> Array:
    """(window, 2): whether the left and the right foot is down.

    Args:
        points: (frames, 14, 3) joint centres over a level floor, best with some time around the window.
        rate: Frames a second.
        window: The indices of the consecutive frames wanted.
    """
    feet, speeds = _over_ground(points, rate)
    rests = resting(points, rate)
    heights = feet[..., 2] - planted_heights(feet, rests)
    lowest = heights.min(axis=(1, 2))
    supported = rests.any(axis=(1, 2))
    ground = smooth(bridged(lowest, supported), SPEED_SIGMA_S * rate) if supported.any() else lowest * 0
    heights -= np.minimum(ground, lowest)[:, None, None]
    clearance = heights.min(axis=2)

    landed = ((heights < LANDED_HEIGHT) & (speeds < LANDED_SPEED)).any(axis=2)
    staying = ((heights < LIFTED_HEIGHT) & (speeds < LIFTED_SPEED)).any(axis=2)
    down = np.zeros_like(landed)
    for side in range(2):
        for first, last in spans(staying[:, side]):
            down[first:last, side] = landed[first:last, side].any()
        _steady(down[:, side], feet[:, side], clearance[:, side], rate)

    # With no foot at rest and neither well clear of the floor, the body is sliding or turning on one.
    effort = speeds.min(axis=2) / LIFTED_SPEED + clearance / LIFTED_HEIGHT
    falling = _falling(points, rate)
    for first, last in spans(~down.any(axis=1)):
        peak = clearance[first:last].min(axis=1).max()
        flies = peak > 3 * FLIGHT_HEIGHT or (peak > FLIGHT_HEIGHT / 2 and falling[first:last].mean() > 0.5)
        if not flies or last - first < MIN_STANCE_S * rate:
            down[first:last, effort[first:last].mean(axis=0).argmin()] = True
    for side in range(2):
        _close_false_steps(down[:, side], feet[:, side], clearance[:, side], rate)
    return _without_slivers(down[window], clearance[window], rate)


def _without_slivers(down: Array, clearance: Array, rate: float) -> Array:
    """`down` without the last or first instant of a step that an end of the window cuts off."""
    for side in range(2):
        for first, last in spans(~down[:, side]):
            cut_off = (first == 0 or last == len(down)) and last - first < MIN_SWING_S * rate
            if cut_off and clearance[first:last, side].max() < LIFTED_HEIGHT:
                down[first:last, side] = True
    return down


def _steady(down: Array, foot: Array, clearance: Array, rate: float) -> None:
    """Take the flicker out of one foot's contacts, in place."""
    _close_false_steps(down, foot, clearance, rate)
    for first, last in spans(down):
        if first > 0 and last < len(down) and last - first < MIN_STANCE_S * rate:
            down[first:last] = False


def _close_false_steps(down: Array, foot: Array, clearance: Array, rate: float) -> None:
    for first, last in spans(~down):
        if first == 0 or last == len(down):
            continue
        length = np.linalg.norm(foot[last] - foot[first - 1], axis=-1).min()
        peak = clearance[first:last].max()
        brief = last - first < MIN_SWING_S * rate and peak < LIFTED_HEIGHT + 0.005
        if brief or (peak < MIN_STEP_HEIGHT and length < MIN_STEP_LENGTH):
            down[first:last] = True
