"""Learning on the humanoid: what a trial is, what it teaches, what to try next, and when to stop."""
