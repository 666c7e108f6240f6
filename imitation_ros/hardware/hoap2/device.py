"""The host's end of the HOAP-2's link, as a device of the control loop.

`protocol` specifies the frames. The bridge keeps these rules:

- It sends rows from `received + 1` on. It keeps `lookahead` rows ahead of `reached` in a whole motion, and
  `live_lookahead` for live targets. A motion begins by standing still while the relay's queue fills.
- A trial's sample k is the report whose `reached` is the trial's row k. If `reached` fails to rise with the
  tick, the trial ends as a fault.
- It drops repeated reports, and interpolates over a few lost ones.
- It takes a new epoch for a stop, and quotes that epoch with RUN only when the operator arms again.
"""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.control.device import Command, Device, DeviceFault
from imitation_ros.errors import ImitationError
from imitation_ros.hardware.hoap2 import protocol
from imitation_ros.hardware.hoap2.calibration import Calibration
from imitation_ros.hardware.hoap2.encoders import MOTORS
from imitation_ros.hardware.hoap2.protocol import TICK_MS, CommandFrame, Decoder, Report, Want
from imitation_ros.hardware.hoap2.relay import CAUSES
from imitation_ros.hardware.lines import Line
from imitation_ros.robot.limiter import limit_rows
from imitation_ros.robot.motion import Sample

_MOST_LOST = 4  # reports lost in a row that are interpolated; the relay's watchdog allows no more
_SILENCE_S = 1.5  # before a silent relay is reported; it has stopped by itself long before


def _interpolated(before: Report, after: Report) -> list[Report]:
    """Estimates of the reports that were lost between two others."""
    ticks, estimates = after.tick - before.tick, []
    for step in range(1, ticks):
        mixed = {
            name: getattr(before, name) + (getattr(after, name) - getattr(before, name)) * step / ticks
            for name in ("targets", "encoders", "analogue")
        }
        reached = min(before.reached + step, after.reached) if after.epoch == before.epoch else before.reached
        estimates.append(replace(before, tick=before.tick + step, reached=reached, **mixed))
    return estimates


class Hoap2Device(Device):
    """Each report is a sample, and each target a row.

    The boards measure neither speeds nor torques.

    Attributes:
        report: The one that was last read. None while the relay is not heard.
        lost: The number of reports that never came.
    """

    # A round trip takes two ticks at 115,200 baud. Six rows outlast any loss that the watchdog tolerates.
    lookahead, live_lookahead = 6, 3

    def __init__(
        self, calibration: Calibration, line: Line, clock: Callable[[], float] = time.monotonic
    ) -> None:
        """`clock` tells the seconds by which a silence is judged."""
        super().__init__(calibration.encoders.robot)
        self._calibration, self._encoders = calibration, calibration.encoders
        self._line, self._clock = line, clock
        self.driven, self.decoder, self.lost = self._encoders.driven, Decoder(Report), 0
        self.report: Report | None = None
        self._unread: deque[Report] = deque()
        self._request = self._want = Want.HOLD  # what the loop has asked for, and what the relay is told
        self._epoch, self._sequence, self._answer_due, self._heard_at = 0, 0, False, clock()
        self._rows: deque[Array] = deque()  # those that the relay has not acknowledged
        self._last_row, self._written = np.zeros(MOTORS, dtype=int), 0

    def enable(self) -> None:
        """Ask the relay to arm."""
        if not (self._calibration.measured or (self.report and self.report.emulated)):
            raise ImitationError(
                "the calibration was not measured on this robot; config/calibration/hoap2.yaml says how"
            )
        self._request, self.busy = Want.RUN, True

    def reset(self) -> None:
        """Tell the relay that the robot has been stood up. An emulator then stands its robot up."""
        self._request, self.busy = Want.STOOD_UP, True

    def hold(self) -> None:
        """Tell the relay at once."""
        running, self._request, self._want = self._want != Want.HOLD, Want.HOLD, Want.HOLD
        self.enabled, self.busy, self.queued = False, False, 0
        self._rows.clear()
        if running:
            self._answer()

    def write(self, command: Command) -> None:
        """Queue a row. It goes out with the answer to the newest report."""
        rows = np.array([self._last_row, self._encoders.to_counts(command.angles)])
        self._last_row = limit_rows(rows, self._encoders.speed * TICK_MS)[1]  # rounding can lengthen a step
        self._rows.append(self._last_row)
        self._written, self.queued = self._written + 1, self.queued + 1

    def read(self) -> Sample | None:
        """The next report in SI units. Once all have been read, the newest is answered."""
        if not self._unread:
            if self._answer_due:
                self._answer()
            self._receive()
        if not self._unread:
            return None
        self.report = report = self._unread.popleft()
        self._answer_due = True
        self._negotiate(report)
        if self.enabled:
            self.queued = self._written - report.reached
        known, imu = self._calibration, report.analogue[protocol.IMU]
        return Sample(
            report.tick * self.period,
            self._encoders.to_angles(report.encoders),
            known.spin(imu),
            known.acceleration(imu),
            known.pressures(report.analogue[protocol.PADS]),
            self._encoders.to_angles(report.targets),
        )

    def close(self) -> None:
        """Close the line."""
        self._line.close()

    def _receive(self) -> None:
        for report in self.decoder.feed(self._line.read()):
            newest = self._unread[-1] if self._unread else self.report
            if newest and report.boot != newest.boot:
                raise self._lose("the relay has restarted")
            if newest and report.tick <= newest.tick:
                continue
            self._heard_at, missing = self._clock(), report.tick - newest.tick - 1 if newest else 0
            self.lost += missing
            if missing > _MOST_LOST and self.queued:
                raise self._lose(f"{missing} reports in a row were lost on the link")
            self._unread += [
                *(_interpolated(newest, report) if newest and missing <= _MOST_LOST else ()),
                report,
            ]
        if not self._unread and self._line.error:
            raise self._lose("the port has closed")
        if not self._unread and self._clock() > self._heard_at + _SILENCE_S:
            raise self._lose("the relay does not answer")

    def _lose(self, reason: str) -> DeviceFault:
        if (version := self.decoder.other_version) is not None:
            reason = f"the relay speaks version {version} of the protocol, and we speak {protocol.VERSION}"
        self.hold()
        self.report = None
        self._unread.clear()
        return DeviceFault(reason)

    def _negotiate(self, report: Report) -> None:
        """Bring the relay to what the loop has asked for, and notice when it stops by itself."""
        if self._want == Want.STOOD_UP and report.epoch != self._epoch:
            self.hold()
        elif self._want == Want.RUN and report.epoch != self._epoch:
            raise DeviceFault(CAUSES[report.cause])
        elif self._want == Want.RUN and report.armed and not self.enabled:
            self.enabled, self.busy, self._last_row, self._written = True, False, report.targets, 0
        elif self._want != self._request and not report.armed:
            self._want, self._epoch = self._request, report.epoch

    def _answer(self) -> None:
        if not (report := self.report):
            return
        while len(self._rows) > max(self._written - report.received, 0):
            self._rows.popleft()
        rows = np.array(list(islice(self._rows, protocol.ROWS_PER_COMMAND)), dtype=int).reshape(-1, MOTORS)
        self._answer_due, self._sequence = False, self._sequence + 1
        frame = CommandFrame(report.tick, self._sequence, self._epoch, self._want, report.received + 1, rows)
        self._line.write(protocol.encode(frame))
