import numpy as np
from scipy.optimize import least_squares

from imitation_ros.learning import ilqg
from imitation_ros.learning.evidence import Evidence, Problem


def pendulum(inputs):
    angle, speed, torque = inputs.T
    return np.column_stack([angle + 0.2 * speed, speed + 0.2 * (torque - np.sin(angle))])


def pendulum_slopes(inputs):
    return np.array([[[1, 0.2, 0], [-0.2 * np.cos(angle), 1, 0.2]] for angle in inputs[:, 0]])


def test_the_optimum_is_that_of_a_general_solver():
    means = np.full((14, 1), 0.3)

    def residuals(torques):
        state = np.zeros(2)
        for torque in torques:
            state = pendulum(np.array([[*state, torque]]))[0]
        return np.concatenate([(state - [2, 0]) / 0.1, (torques - 0.3) / 2])

    problem = Problem.build(np.zeros(2), 0.0, means, 2.0, [Evidence.goal(2, [0, 1], [2, 0], 0.1, 15)])
    _, actions = ilqg.optimise(ilqg.Dynamics(pendulum, pendulum_slopes), problem, np.ones((15, 2)), means, 30)
    np.testing.assert_allclose(actions[:, 0], least_squares(residuals, means[:, 0]).x, atol=0.01)


def test_motor_noise_shrinks_an_action_as_the_closed_form_says():
    # The expected cost of x' = a (1 + c noise) is ((a - 1)^2 + c^2 a^2) / 0.5^2 + a^2.
    problem = Problem.build(np.zeros(1), 0.0, np.zeros((1, 1)), 1.0, [Evidence.goal(1, [0], 1.0, 0.5, 2)])
    dynamics = ilqg.Dynamics(lambda inputs: inputs[:, 1:], lambda _: np.array([[[0.0, 1.0]]]), 0.7)
    _, actions = ilqg.optimise(dynamics, problem, np.zeros((2, 1)), np.zeros((1, 1)), 3)
    np.testing.assert_allclose(actions, 1 / (1 + 0.7**2 + 0.5**2))
