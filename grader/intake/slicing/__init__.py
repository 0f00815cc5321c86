"""Finds the statements that an answer needs, so that experiments can be left out. Runs nothing.

Each part uses only those above it:

names, library   what is known of Python's scopes, and of installed code
model            steps, the things that they make, and the names of those
memory           reads and writes, each noting the steps that it relies on
bindings         giving a name its value
library_calls    what a library's function may change and return
calls            the same for the learner's own
expressions      what an expression may stand for
imports          what an import binds
statements       control flow, one step at a time
reach            a step -> all the steps that must run before it
tracer           puts those together for one file
rendering        steps -> a program
order            moves a definition above its use
earlier          an answer as it stood before later code changed it
"""
