"""Learning a forward model from trials, and inferring actions with it. It knows no robot.

It follows Grimes, Rashid and Rao (2006). The model is a Gaussian mixture whose components are merged by
iterative pairwise replacement (IPRA). Inference is one forward and one backward sweep of belief propagation,
and each action is the mode of its own marginal. We depart from the paper in these ways:

- Components are shrunk toward the global regression, since a few samples in 20 dimensions extrapolate wildly.
  `shrinkage=0` gives the paper's maximum likelihood. A single component is a ridge regression.
- A round merges 30% of the components in place of one pair, and samples then move to the component that
  explains them best. That leaves a dozen sizes to score in place of hundreds.
- Above 25 components, the spanning tree is taken only over pairs with near means. Each pair costs a Cholesky
  factorisation.
- The size is chosen by the held-out log likelihood of the next state, not by the summed likelihood of every
  variable given the others. Planning uses only that conditional. A sample can lose only so much against the
  global regression, so that one stray sample does not decide.
- A message keeps the components that are heaviest in the belief, not in the message, from a shortlist of
  twice the paper's K'. Backward messages have no mass to compare. The forward sweep foresees later evidence
  through a linear summary of the model.
- The modes may be refined by iLQG, since inference can explain evidence by lucky noise that the robot will
  not get. With a poor model, refinement can ask for actions far outside their prior, so limit those.

`imitate learn --method paper` uses neither shrinkage nor iLQG. No inference can use an action that no trial
has varied. The package `imitation` lists how the default method departs from the paper on a humanoid.
"""
