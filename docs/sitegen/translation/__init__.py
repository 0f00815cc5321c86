"""Stage 1: keep each translation in step with its original."""
