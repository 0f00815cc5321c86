"""Grades a whole class: download -> students -> jobs in a pool -> stored results -> outputs."""

from grader.classroom.run import grade_class

__all__ = ["grade_class"]
