"""The checks, as pytest tests. They need NumPy only: learner code runs in a worker."""
