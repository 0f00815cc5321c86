"""Stage 2: run the notebooks, or find their results in the cache."""
