"""Child processes that do not outlive their parent, and the priority of one that keeps deadlines."""

import atexit
import ctypes
import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from imitation_ros.errors import CRASHED, INTERRUPTED

_PR_SET_PDEATHSIG, _PR_SET_NAME = 1, 15


def _prctl(option: int, value: int | bytes) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value)


def end_with_parent() -> None:
    """Have Linux end this process even if its parent is killed outright."""
    _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def request_realtime_priority() -> None:
    """Prepare this process for deadlines of milliseconds, once it has started up.

    A full garbage collection would miss them, and so might waiting for a busy core. So every thread, the
    middleware's too, takes the lowest real-time priority, where the user may have that.
    """
    gc.freeze()
    with suppress(OSError, AttributeError):
        for thread in os.listdir("/proc/self/task"):
            os.sched_setscheduler(int(thread), os.SCHED_RR, os.sched_param(1))


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):  # the terminal may have hung up
            stream.flush()


class ForkedProcess:
    """A child that shares the parent's imports. It has a session of its own, so Ctrl-C does not reach it.

    Unlike a `multiprocessing.Process`, it keeps the standard input, and may `exec` another program.
    """

    def __init__(self, name: str, main: Callable[[], object]) -> None:
        """Run `main` in the child, which `ps` and `top` show as `name`."""
        _flush()
        self._status: int | None = None
        self._pid = os.fork()
        if not self._pid:
            self._run(name, main)

    @staticmethod
    def _run(name: str, main: Callable[[], object]) -> NoReturn:
        status = CRASHED
        try:
            atexit._clear()  # those are the parent's to run
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP):
                signal.signal(number, signal.SIG_DFL)
            os.setsid()
            end_with_parent()
            _prctl(_PR_SET_NAME, name.encode())
            main()
            status = 0
        except SystemExit as ended:
            status = int(ended.code or 0)
        except KeyboardInterrupt:
            status = INTERRUPTED
        except Exception:
            traceback.print_exc()
        finally:  # the child must never return into the parent's code
            try:
                atexit._run_exitfuncs()
                _flush()
            finally:
                os._exit(status)

    def poll(self) -> int | None:
        """Its exit status, or the negated number of the signal that ended it. None while it runs."""
        if self._status is None and (ended := os.waitpid(self._pid, os.WNOHANG))[0]:
            self._status = os.waitstatus_to_exitcode(ended[1])
        return self._status

    def send_signal(self, number: int) -> None:
        """Unless it has ended."""
        if self.poll() is None:
            os.kill(self._pid, number)
