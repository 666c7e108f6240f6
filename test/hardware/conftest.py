import multiprocessing

import pytest

from imitation_ros.hardware.hoap2.calibration import load_calibration

# Fixtures that hold a rig which is armed once for a whole module, since arming takes seconds of physics.
SHARED_RIGS = {"armed", "moving"}


@pytest.fixture(scope="session")
def calibration(robot):
    return load_calibration(robot)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Run a test of a shared rig in a forked process, so that it has a copy: PyBullet's state included."""
    names = pyfuncitem._fixtureinfo.argnames
    if not SHARED_RIGS.intersection(names):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in names}
    process = multiprocessing.get_context("fork").Process(target=pyfuncitem.obj, kwargs=arguments)
    process.start()
    try:
        process.join()
    finally:
        process.kill()
    if process.exitcode:
        pytest.fail("it failed in its forked process; the traceback is in the captured stderr", pytrace=False)
    return True
