"""Seeds for each purpose, from the one that a grading is given."""

import hashlib

import numpy as np


def derive(seed: int, purpose: str) -> int:
    """A seed for one purpose, which tells nothing about `seed` or about any other purpose."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{purpose}".encode()).digest()[:16])


def random_for(seed: int) -> np.random.Generator:
    return np.random.default_rng(derive(seed, "data"))
