"""Teach a humanoid a human's motion from motion capture, without falling."""
