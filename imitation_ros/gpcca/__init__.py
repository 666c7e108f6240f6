"""Gaussian process CCA: two views of the same things on one latent space. It knows no robot."""
