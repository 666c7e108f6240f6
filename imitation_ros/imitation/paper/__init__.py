"""The method of Grimes, Rashid and Rao (2006): open loop, and with no model but the one that it learns.

Trial 1 plays the kinematic copy, reconstructed from four principal components, and trials 2 to 20 babble
about it. Each later trial refits the mixture, and plays what belief propagation infers. `features` has the
state, and `settings` the evidence. `--from` and `imitate join` plan such a run again by the default method.

Taken literally, the method fails here, because the teacher's components hardly shift the weight. On one leg,
a radian along one of them moves the centre of mass sideways by at most 18 mm, and the copy is up to 47 mm
off. So `latent` adds two sways of the trunk, without which none of five seeds learned that stand.
"""
