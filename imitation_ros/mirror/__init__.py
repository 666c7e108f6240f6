"""A robot that mirrors a person live, on both feet: the system of the GPCCA paper's figure 5."""
