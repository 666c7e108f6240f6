"""Fit a mixture model to a toy system, and infer the actions that reach a goal.

`Evidence` also has `observations`, `way_point` and `dynamics`. The planner cannot use an action that no trial
varied.
"""

import numpy as np

from imitation_ros.learning.belief_propagation import infer_actions
from imitation_ros.learning.evidence import Evidence
from imitation_ros.learning.forward_model import ForwardModel

rng = np.random.default_rng(0)
states, actions = rng.uniform(-2, 2, (2, 500, 1))
model = ForwardModel.fit(states, actions, states + np.tanh(actions), rng, shrinkage=0.01)

goal = Evidence.goal(state_size=1, dimensions=[0], value=1.5, deviation=0.01, steps=4)
plan = infer_actions(model, [0.0], 0.0, np.zeros((3, 1)), 1.0, [goal], refinements=5)
print(np.tanh(plan.actions).sum())  # about 1.5
