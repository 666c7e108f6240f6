"""The run folder: what a run stores, and how it is read back."""
