"""The simulated robot: PyBullet physics, and sensors as poor as the real ones."""
