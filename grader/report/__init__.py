"""Turns a result into something to read."""
