"""Motion capture: from a file to a human's joint centres, foot contacts and PCA latent."""
