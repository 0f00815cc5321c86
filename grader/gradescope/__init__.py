"""Gradescope: `package` writes the autograder's zip, and `run` is what that zip runs."""

from grader.gradescope.package import write_autograder

__all__ = ["write_autograder"]
