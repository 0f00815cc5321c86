"""Grades the course's exercises: intake -> worker (learner code) -> checks (pytest) -> report."""
