"""A backend's states and their causes, and the words for each."""

from enum import Enum, StrEnum


class State(StrEnum):
    """What the `status` topic reports."""

    DISARMED = "disarmed"
    READY = "ready"
    RUNNING = "running"
    DONE = "done"
    FALLEN = "fallen"
    FAULT = "fault"


class Cause(Enum):
    """Why the loop is in its state. Each has that `state`, and a `wording` whose fields the loop fills in."""

    UNARMED = State.DISARMED, ""
    STOP_REQUESTED = State.DISARMED, "stop requested"
    STOP_KEY = State.DISARMED, "the remote's stop key was pressed"
    COMMANDER_GONE = State.DISARMED, "its commander has gone"
    COMMANDER_SILENT = State.DISARMED, "its commander has gone silent"
    RESET = State.DISARMED, "the operator has confirmed that it stands"
    AT_STANCE = State.READY, ""
    COMMANDED = State.RUNNING, ""
    HOMING = State.RUNNING, "it is going to its stance"
    OFF_STANCE = State.RUNNING, "it has yet to reach its stance"
    UNLOADED = State.RUNNING, "it has yet to carry its weight on its feet"
    NOT_LEVEL = State.RUNNING, "it has yet to stand level"
    SETTLING = State.RUNNING, "it has yet to stand still for a second"
    RECOVERING = State.RUNNING, "it is stepping to keep its balance"
    STOPPING = State.RUNNING, "it is coming to a stance, to stop there"
    CANCELLING = State.RUNNING, "it is giving its motion up, as requested"
    CANCELLED = State.DONE, "its motion was cancelled, and it has come to its stance"
    FINISHED = State.DONE, ""
    BACKED_OUT = State.DONE, "it was losing its balance, and backed out to its stance"
    TIPPED = State.FALLEN, "it has tipped too far from what its pose implies"
    NOT_UPRIGHT = State.FALLEN, "it is not upright"
    OFF_ITS_FEET = State.FALLEN, "its feet have ceased to carry it"
    ON_FLOOR = State.FALLEN, "more than its soles has touched the floor"
    COLLAPSED = State.FALLEN, "it toppled, or the remote asked for damping, and its motors now only damp"
    DEVICE = State.FAULT, "{detail}"
    UNCONFIRMED = State.FAULT, "the robot does not confirm"
    CLOCK_JUMP = State.FAULT, "the robot's clock has jumped by {seconds:.2f} s"
    LATE = State.FAULT, "targets reached the robot too late"
    BLOCKED = State.FAULT, "{joint} does not follow its target"
    STUCK_OFF_STANCE = State.FAULT, "{joint} is {degrees:.0f} degrees from the stance. {advice}"

    def __init__(self, state: State, wording: str) -> None:
        self.state, self.wording = state, wording


AT_REST = (State.READY, State.DONE)
ARMED = (*AT_REST, State.RUNNING)
CONFIRMATIONS = {
    "arm": "armed: the robot may move",
    "stop": "stopped: the servos hold their pose",
    "reset": "reset: the robot counts as standing",
}


def describe(state: str, reason: str) -> str:
    """One clause, such as `the robot has fallen (it is not upright)`."""
    verbs: dict[str, str] = {State.FALLEN: "has fallen", State.FAULT: "has stopped on a fault"}
    return f"the robot {verbs.get(state, f'is {state}')}{f' ({reason})' if reason else ''}"
