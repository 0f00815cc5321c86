"""The front ends: the command line, `--watch`, a notebook and pytest."""
