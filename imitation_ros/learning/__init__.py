"""Learning a forward model from trials, and inferring actions with it. It knows no robot."""
