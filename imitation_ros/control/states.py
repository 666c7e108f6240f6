"""A backend's states, and each in words."""

AT_REST = ("ready", "done")
ARMED = (*AT_REST, "running")
STOP_REQUESTED = "stop requested"
BACKED_OUT = "it was losing its balance, and backed out to its stance"
COMMANDER_GONE = "its commander has gone"
COMMANDER_SILENT = "its commander has gone silent"
CONFIRMATIONS = {
    "arm": "armed: the robot may move",
    "stop": "stopped: the servos hold their pose",
    "reset": "reset: the robot counts as standing",
}


def describe(state: str, reason: str) -> str:
    """One clause, such as `the robot has fallen (it is not upright)`."""
    verb = {"fallen": "has fallen", "fault": "has stopped on a fault"}.get(state, f"is {state}")
    return f"the robot {verb}{f' ({reason})' if reason else ''}"
