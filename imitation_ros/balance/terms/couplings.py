"""Couplings: a mimic joint follows its leader, since one motor turns both."""

from collections.abc import Iterator

from imitation_ros.balance.banded import Term
from imitation_ros.balance.terms.linearisation import Linearisation
from imitation_ros.robot.kinematics import ROOT

# Per radian. As stiff as the ends: the commands are coupled exactly, and a gap would tip a sole.
COUPLED = 300.0


def couplings(at: Linearisation) -> Iterator[Term]:
    """Keep each mimic joint with its leader."""
    rows, offsets = at.robot.couplings
    if len(rows):
        gaps = at.body.configurations[:, ROOT:] @ rows.T - offsets
        yield Term(COUPLED * gaps, COUPLED * rows[:, at.joints] @ at.angle_jacobian)
