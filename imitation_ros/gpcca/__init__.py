"""Gaussian process CCA: two views of the same things on one latent space. It knows no robot.

A mapping regresses from one view to the latent space, and from there to the other view. We depart from the
GPCCA paper in these ways, of which the first three are made in `retarget`:

- A limb has six latent dimensions and the torso three, where the paper has two for each segment. An arm has
  four degrees of freedom.
- The human is described by unit vectors along the bones, not by joint angles. Every capture format gives
  those, and they have no singularity.
- The segments are not independent. The torso is mapped first, and the limbs are seen from their mounts as its
  waist turns them. Otherwise every limb's angles would depend on the waist.
- The kernel's variance is 1 and the column scales have a closed form, where the paper searches both. They
  trade exactly against each other.
- Training takes 30 iterations of L-BFGS-B with bounds and analytic gradients, in place of 10 of conjugate
  gradients. The objective has no lower bound.
- It starts from the mean of both views' principal components, as in the paper, but first turns one set onto
  the other. Opposite signs would cancel.
- The certainty of a latent point is multiplied by the input's familiarity. An inverse process sends strange
  input to the middle of the latent space, where the model is sure.

A regression blends the answers where one input has two, as near the HOAP-2's shoulder singularity. A few
frames can then be far off.
"""
