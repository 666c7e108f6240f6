"""Foot contacts: when each foot is on the floor.

A foot is down while its heel or its toe is low and not travelling. "Low" is measured from where the
lower foot last rested, so tiptoe, drift and a badly fitted foot do not read as flight. A foot that seems
to hover is down too, if the body could not have balanced on the other foot alone.
"""

import numpy as np

from imitation_ros.arrays import Array, norm, resample, spans, unit
from imitation_ros.mocap.filters import bridged, denoised, smooth, velocity
from imitation_ros.mocap.human import feet_of, leg_length, leg_reach, pair
from imitation_ros.mocap.mass import MASS_SHARES, sole_centres, weight_shares, zero_moment_point

ANKLE_HEIGHT, TOE_HEIGHT = 0.07, 0.025  # m above the floor in a flat foot
SPEED_SIGMA_S = 0.02
REST_SPEED, REST_S = 0.25, 0.1  # m/s and s: a point this slow for this long is at rest
LANDED_HEIGHT, LANDED_SPEED = 0.035, 0.3  # m and m/s: every contact has a moment below both
LIFTED_HEIGHT, LIFTED_SPEED = 0.05, 0.55  # a contact lasts until it is above either
RAISED_HEIGHT = 0.055  # m above a planted foot, from which the other is up
FLIGHT_HEIGHT = 0.08  # m: with both feet higher than this, the body is off the floor
HOP_HEIGHT, HOP_S = 0.025, 0.03  # m and s: this is enough for a flight if the body is in free fall
GLIDING_SPEED, GLIDING_S = 0.9, 0.13  # m/s and s: so is it that both feet move this fast for this long
FREE_FALL = 6.5  # m/s² downwards
MIN_SWING_S, MIN_STANCE_S = 0.15, 0.08
MIN_STEP_HEIGHT, MIN_STEP_LENGTH = 0.025, 0.06  # m: a swing that is neither this high nor this long is noise
PACE_SIGMA_S, ROLLING_PACE = 0.3, 1.8  # s and m/s: at this pace a foot rolls, and the speed limits double
MIN_BELT_SPEED, BELT_S = 0.3, 2.0  # m/s, and the seconds over which a belt's speed is judged
HOVER_HEIGHT = 0.11  # m: the largest error allowed in the estimated height of a planted foot
HOVER_STEP, HOVER_STRAY = 0.12, 0.18  # m that such a foot may move in all, and stray from its mean place
CROUCHED = 0.85  # leg lengths from hip to ankle, below which the ZMP is taken to be under the CoM
HOVER_S = 0.3  # the shortest hover that is judged apart from the swing that it adjoins
STRAIGHTEST = 0.97  # of the longest reach from hip to ankle
LOADED_SHARE = 0.3  # of the weight, beyond which a foot cannot be in the air for long
ZMP_ERROR, ZMP_ERROR_S = 0.035, 0.012  # m, and m s: the mean ZMP of a span is off by this + that / duration


def belt_velocity(points: Array, rate: float) -> Array:
    """The velocity (frames, 3) of the ground in m/s: zero, except while a treadmill runs."""
    feet = feet_of(points)
    frames = np.arange(len(feet))
    heights = feet[..., 2] - np.percentile(feet[..., 2], 10, axis=0)
    lowest = heights.reshape(-1, 4).argmin(axis=1)
    moving = velocity(feet.reshape(-1, 4, 3), rate, SPEED_SIGMA_S)[frames, lowest] * [1, 1, 0]
    hips = pair(points, "hip").mean(axis=1)
    reach = round(BELT_S * rate / 2)
    middles = frames[::reach]
    belts = np.zeros((len(middles), 3))
    for belt, middle in zip(belts, middles, strict=True):
        first = max(min(middle - reach, len(feet) - 2 * reach), 0)
        around = frames[first : first + 2 * reach]
        usual = np.median(moving[around], axis=0)
        travel = np.linalg.norm(hips[around[-1]] - hips[first]) * rate / len(around)
        belt[:] = usual * (norm(usual) > max(MIN_BELT_SPEED, 2 * float(travel)))
    return resample(frames, middles, belts)


def _over_ground(points: Array, rate: float) -> tuple[Array, Array]:
    """The feet as seen from the ground, which may be a belt, and their speeds (frames, 2, 2)."""
    feet = feet_of(points) - np.cumsum(belt_velocity(points, rate) / rate, axis=0)[:, None, None]
    return feet, norm(velocity(feet, rate, SPEED_SIGMA_S))


def _downward_acceleration(points: Array, rate: float) -> Array:
    """(frames,) of the centre of mass, in m/s²."""
    return -velocity(velocity(points[..., 2] @ MASS_SHARES, rate, SPEED_SIGMA_S), rate, SPEED_SIGMA_S)


def resting(points: Array, rate: float) -> Array:
    """(frames, side, ankle or toe): where a point of the lower foot is at rest below the hips."""
    feet, speeds = _over_ground(points, rate)
    rests = speeds < REST_SPEED
    for track in rests.reshape(len(rests), 4).T:
        for first, last in spans(track):
            track[first:last] = last - first >= min(REST_S * rate, len(track))
    soles = (feet[..., 2] - [ANKLE_HEIGHT, TOE_HEIGHT]).min(axis=2)
    lower = soles < soles.min(axis=1, keepdims=True) + LANDED_HEIGHT
    bearing = lower & (soles < pair(points, "hip")[..., 2])
    return rests & bearing[..., None] & (_downward_acceleration(points, rate) < FREE_FALL)[:, None, None]


def straightest(points: Array, among: Array) -> Array:
    """(frames,): those `among` the frames in which the legs are straightest.

    An estimator misplaces a foot under a bent knee, so these frames give the best heights of the feet.
    """
    reach = leg_reach(points) * among
    return among & (reach > STRAIGHTEST * reach.max())


def planted_heights(feet: Array, rests: Array) -> Array:
    """(side, ankle or toe): the usual height of each point when its foot stands flat."""
    planted = np.tile(np.percentile(feet[..., 2].min(axis=1), 20, axis=0), (2, 1))
    flat = rests[..., 0] & rests[..., 1]
    if flat.any():
        planted[:] = np.median(feet[flat][..., 2], axis=0)
    for side in range(2):
        if flat[:, side].any():
            own = np.median(feet[flat[:, side], side, :, 2], axis=0)
            planted[side] += np.clip(own - planted[side], -0.015, 0.015)
    return planted


def find_contacts(points: Array, rate: float, planted: Array, window: Array | slice = slice(None)) -> Array:
    """(window, 2): whether the left and the right foot is down.

    Args:
        points: (frames, 14, 3) joint centres over a level floor, best with some time around the window.
        rate: Frames a second.
        planted: (2, 2) as from `planted_heights`, best over the whole clip.
        window: The indices of the consecutive frames wanted.
    """
    points = denoised(points, rate)
    feet, speeds = _over_ground(points, rate)
    rests = resting(points, rate)
    heights = feet[..., 2] - planted
    lowest = heights.min(axis=(1, 2))
    supported = rests.sum(axis=(1, 2)) > 0
    ground = smooth(bridged(lowest, supported), SPEED_SIGMA_S * rate) if supported.any() else lowest * 0
    heights -= np.minimum(ground, lowest)[:, None, None]
    clearance = heights.min(axis=2)

    pace = np.linalg.norm(velocity(feet.mean(axis=(1, 2)), rate, PACE_SIGMA_S)[:, :2], axis=-1)
    speeds = speeds / (1 + pace / ROLLING_PACE)[:, None, None]
    landed = ((heights < LANDED_HEIGHT) & (speeds < LANDED_SPEED)).any(axis=2)
    staying = ((heights < LIFTED_HEIGHT) & (speeds < LIFTED_SPEED)).any(axis=2)
    down = np.zeros_like(landed)
    for side in range(2):
        for first, last in spans(staying[:, side]):
            down[first:last, side] = landed[first:last, side].any()
        _debounce(down[:, side], feet[:, side], clearance[:, side], rate)

    # With no foot at rest and neither well clear of the floor, the body is sliding or turning on one.
    effort = speeds.min(axis=2) / LIFTED_SPEED + clearance / LIFTED_HEIGHT
    fall = _downward_acceleration(points, rate)
    for first, last in spans(~down.any(axis=1)):
        peak = clearance[first:last].min(axis=1).max()
        hops = peak > HOP_HEIGHT and last - first >= HOP_S * rate and fall[first:last].mean() > FREE_FALL
        glides = np.count_nonzero(speeds[first:last].min(axis=(1, 2)) > GLIDING_SPEED) >= GLIDING_S * rate
        if peak < FLIGHT_HEIGHT and not (hops or glides):
            _assign_support(down[first:last], effort[first:last])
    loaded = _hovering_under_load(points, rate, _without_raised(down, feet), clearance)[window]
    down, feet, clearance = down[window], feet[window], clearance[window]
    for side in range(2):
        _close_false_steps(down[:, side], feet[:, side], clearance[:, side], rate)
    return _without_raised(down, feet) | loaded


def _hovering_under_load(points: Array, rate: float, down: Array, clearance: Array) -> Array:
    """(frames, 2): where a foot that is not `down` hovers low and in place, with the body's weight on it.

    The centre of mass must lie well towards that foot. So must the ZMP, since someone who marches briskly
    lifts a foot without moving over the other.
    """
    soles, centre = sole_centres(points)[..., :2], MASS_SHARES @ points[..., :2]
    crouched = leg_reach(points)[:, None] < CROUCHED * leg_length(points)
    zmp = np.where(crouched, centre, zero_moment_point(points, rate)[0])
    loaded, shares = np.zeros_like(down), weight_shares(points)
    for side, other in ((0, 1), (1, 0)):
        lifts = set(spans(~down[:, side]))
        for first, last in spans(~down[:, side] & down[:, other] & (clearance[:, side] < HOVER_HEIGHT)):
            seconds, origin = (last - first) / rate, soles[first:last, other]
            places = soles[first:last, side] - origin
            apart = places.mean(axis=0)
            adjoins_swing = seconds < HOVER_S and (first, last) not in lifts
            step, stray = norm(places[-1] - places[0]), norm(places - apart).max()
            if adjoins_swing or step > HOVER_STEP or stray > HOVER_STRAY:
                continue
            pressure = (zmp[first:last] - origin).mean(axis=0) @ unit(apart)
            twitch = seconds < MIN_SWING_S and step < MIN_STEP_LENGTH / 2  # too brief to have a mean ZMP
            needed = twitch or pressure > ZMP_ERROR + ZMP_ERROR_S / seconds
            loaded[first:last, side] = needed and shares[first:last, side].mean() > LOADED_SHARE
    return loaded


def _without_raised(down: Array, feet: Array) -> Array:
    """`down` (frames, 2) without a foot whose ankle and toe are well above the other, planted foot's."""
    heights = (feet[..., 2] - np.median(feet[..., 2].min(axis=1), axis=0)).min(axis=2)
    return down & ~((heights > RAISED_HEIGHT) & (heights > heights[:, ::-1]) & down[:, ::-1])


def _assign_support(down: Array, effort: Array) -> None:
    """Give every frame a supporting foot, in place, at the least `effort` and changing feet at most once."""
    spent = np.vstack([np.zeros(2), np.cumsum(effort, axis=0)])
    costs = spent + (spent[-1] - spent)[:, ::-1]  # [frame of the change, the foot before it]
    change, side = np.unravel_index(costs.argmin(), costs.shape)
    down[:change, side] = down[change:, 1 - side] = True


def _debounce(down: Array, foot: Array, clearance: Array, rate: float) -> None:
    """Remove very brief swings and stances from one foot's contacts, in place."""
    _close_false_steps(down, foot, clearance, rate)
    for first, last in spans(down):
        if first > 0 and last < len(down) and last - first < MIN_STANCE_S * rate:
            down[first:last] = False


def _close_false_steps(down: Array, foot: Array, clearance: Array, rate: float) -> None:
    """Mark a foot as down, in place, where its swing is too brief or too small to be a step."""
    for first, last in spans(~down):
        inside = first > 0 and last < len(down)
        length = norm(foot[min(last, len(down) - 1)] - foot[max(first - 1, 0)]).min()
        peak, short = clearance[first:last].max(), length < MIN_STEP_LENGTH
        brief = last - first < MIN_SWING_S * rate and peak < LIFTED_HEIGHT and (inside or short)
        if brief or (peak < MIN_STEP_HEIGHT and short):
            down[first:last] = True
