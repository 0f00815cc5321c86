"""From an exercise's worked solution to its starter, terms and hints."""
