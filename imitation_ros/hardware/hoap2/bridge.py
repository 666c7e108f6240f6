"""The host's end of the link: arming, trials and latched stops. It has no clock of its own."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.hardware.hoap2.calibration import Calibration
from imitation_ros.hardware.hoap2.encoders import MOTORS
from imitation_ros.hardware.hoap2.protocol import VERSION, Command, Decoder, Report, Want, encode
from imitation_ros.hardware.hoap2.relay import CAUSES
from imitation_ros.hardware.hoap2.rows import RowStream
from imitation_ros.hardware.hoap2.senses import Senses
from imitation_ros.robot.motion import HOLD_S, Motion, Sample

_MENDABLE = 4  # reports lost in a row that are interpolated; the relay's watchdog allows no more
_AT_STANCE = np.radians(1)
_NO_ROWS = np.zeros((0, MOTORS), dtype=int)


def _between(before: Report, after: Report) -> list[Report]:
    """Stand-ins for the reports lost between two."""
    ticks, stand_ins = after.tick - before.tick, []
    for step in range(1, ticks):
        mixed = {
            name: getattr(before, name) + (getattr(after, name) - getattr(before, name)) * step / ticks
            for name in ("targets", "encoders", "analogue")
        }
        reached = min(before.reached + step, after.reached)
        stand_ins.append(replace(before, tick=before.tick + step, reached=reached, **mixed))
    return stand_ins


class Bridge:
    """Give `receive` all that the relay sends, and send it all that `answer` returns.

    Attributes:
        state: disarmed, ready, running, done, fallen or fault.
        reason: Why, for the operator.
        report: The relay's newest, None while it is not heard.
        pending: Whether an `arm` or a `reset` still awaits the relay's answer.
        lost: The number of reports that never came.
    """

    def __init__(
        self,
        calibration: Calibration,
        on_sample: Callable[[Sample, bool], None],
        on_state: Callable[[str, str], None],
    ) -> None:
        """`on_sample` is also told whether the sample is one of a trial's; `on_state`, the reason."""
        self._calibration, self._on_sample, self._on_state = calibration, on_sample, on_state
        self.senses, self.decoder = Senses(calibration), Decoder(Report)
        self.state, self.reason, self.pending, self.lost = "disarmed", "", False, 0
        self.report: Report | None = None
        self._request = self._want = Want.HOLD  # what the operator has asked for, and what the relay is told
        self._epoch, self._sequence, self._answer_due = 0, 0, False
        self._rows: RowStream | None = None  # while armed
        self._trial: range | None = None  # the numbers of its rows that have no sample yet
        self._trial_begun = self._homing = False

    def arm(self) -> None:
        """Go slowly to the stance, and be ready once standing there. Raises ImitationError."""
        if self.state == "fallen":
            raise ImitationError("the robot has fallen; stand it up, and call reset")
        if not (self._heard().emulated or self._calibration.measured):
            raise ImitationError("the calibration was not measured on this robot; see docs/hardware.md")
        if self._rows is None and not self.pending:
            self._request, self.pending = Want.RUN, True

    def reset(self) -> None:
        """Take the operator's word that the robot stands. This does not arm it. Raises ImitationError."""
        self._heard()
        if self.state == "running":
            raise ImitationError("the robot is moving; stop it first")
        if self._rows is None and not self.pending:
            self._request, self.pending = Want.STOOD_UP, True

    def halt(self, state: str, reason: str) -> None:
        """Stop now, and stay so until armed again. Only a reset clears a fall."""
        self._request = self._want = Want.HOLD
        self._rows = self._trial = None
        self.pending, self._homing, self._answer_due = False, False, True
        if self.state != "fallen":
            self._enter(state, reason)

    def lose_link(self, reason: str) -> None:
        """The relay is not heard. It has stopped by itself by now."""
        if (version := self.decoder.other_version) is not None:
            reason = f"the relay speaks version {version} of the protocol, and this release version {VERSION}"
        self.halt("fault", reason)
        self.report = None

    def target(self) -> Array:
        """(joints,) the angles that the servos chase, or are about to."""
        encoders = self._calibration.encoders
        if self._rows:
            return encoders.to_angles(self._rows.last)
        return encoders.to_angles(self.report.targets) if self.report else encoders.robot.stance

    def command(self, motion: Motion) -> None:
        """Play a motion that `require_playable` has passed, or chase its only row. Raises InputError."""
        if self._rows is None or self._homing or self._trial:
            raise InputError(f"the robot is {self.state}{f': {self.reason}' if self.reason else ''}")
        self._calibration.encoders.require_driven(motion)
        if len(motion.times) == 1:
            self._rows.aim(motion.angles[0], self._heard().tick)
        else:
            self._trial, self._trial_begun = self._rows.add_motion(motion, HOLD_S), False
        self.state, self.reason = "running", ""

    def receive(self, data: bytes) -> bool:
        """Act on the reports that `data` completes. Returns whether there was a new one."""
        newest = self.report
        for report in self.decoder.feed(data):
            if self.report and report.boot != self.report.boot:
                self.lose_link("the relay has restarted")
            if self.report is None:
                self.senses.forget()
            elif report.tick <= self.report.tick:
                continue
            else:
                self._mend(self.report, report)
            self._take(report)
            self._negotiate(report)
        self._answer_due |= self.report is not newest
        return self.report is not newest

    def answer(self) -> bytes:
        """The frame to send now, if any: one for each batch of reports, and one at once on a stop."""
        if not (self._answer_due and (report := self.report)):
            return b""
        self._answer_due, self._sequence = False, self._sequence + 1
        rows = self._rows.due(report) if self._rows else _NO_ROWS
        return encode(
            Command(report.tick, self._sequence, self._epoch, self._want, report.received + 1, rows)
        )

    def _heard(self) -> Report:
        if self.report is None:
            raise ImitationError(self.reason if self.state == "fault" else "the relay does not answer")
        return self.report

    def _enter(self, state: str, reason: str = "") -> None:
        if (state, reason) != (self.state, self.reason):
            self.state, self.reason = state, reason
            self._on_state(state, reason)

    def _mend(self, before: Report, after: Report) -> None:
        missing = after.tick - before.tick - 1
        self.lost += missing
        if missing > _MENDABLE:
            self.senses.forget()
            if self.state == "running":
                self.halt("fault", f"{missing} reports in a row were lost on the link")
        elif missing:
            for stand_in in _between(before, after):
                self._take(stand_in)

    def _take(self, report: Report) -> None:
        """Publish a sample, and judge it."""
        self.report, rows = report, self._rows
        in_trial = bool(self._trial and report.armed and report.reached == self._trial[0])
        if in_trial and not self._trial_begun:
            self.senses.take_as_level()
            self._trial_begun = True
        moving = rows is not None and report.reached < rows.count
        self._on_sample(self.senses.update(report, moving), in_trial)
        if rows is None or not report.armed:
            return
        if reason := self.senses.fall(on_its_feet=not self._homing):
            self.halt("fallen", reason)
        elif reason := self.senses.blockage(report):
            self.halt("fault", reason)
        elif self._homing:
            self._home(moving)
        elif self._trial and in_trial:
            self._trial = self._trial[1:]
            if not self._trial:
                self._enter("done")
        elif self._trial and report.reached >= self._trial[0] - self._trial_begun:
            self.halt("fault", "rows reached the relay too late")

    def _home(self, moving: bool) -> None:
        if moving:
            self._enter("running", "it is going to its stance")
        elif lacking := self.senses.not_standing():
            self._enter("running", f"it has yet to {lacking}")
        else:
            self._homing = False
            self.senses.take_as_level()
            self._enter("ready")

    def _negotiate(self, report: Report) -> None:
        """Bring the relay to what the operator has asked for, and notice when it stops by itself."""
        if self._want == Want.STOOD_UP and report.epoch != self._epoch:
            self.state = "disarmed"
            self.senses.forget()
            self.halt("disarmed", "it stands, by the operator's word")
        elif self._want == Want.RUN and report.epoch != self._epoch:
            self.halt("fault", CAUSES[report.cause])
        elif self._want == Want.RUN and report.armed and self._rows is None:
            self._begin(report)
        elif self._want != self._request and not report.armed:
            if self._request == Want.RUN and (reason := self.senses.fall(on_its_feet=False)):
                self.halt("fallen", reason)
            else:
                self._want, self._epoch = self._request, report.epoch

    def _begin(self, report: Report) -> None:
        encoders = self._calibration.encoders
        self._rows, self.pending, self._homing = RowStream(encoders, report.targets), False, True
        stance = encoders.robot.stance
        if away := (
            np.abs(report.targets - encoders.to_counts(stance)) > _AT_STANCE * np.abs(encoders.per_radian)
        ).any():
            self._rows.add_motion(Motion.of(np.zeros(1), stance[None]), 0.0)
        self._home(moving=bool(away))
