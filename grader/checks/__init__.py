"""Runs an exercise's checks, which are pytest tests. Learner code runs in a worker, never here.

declare, limit, failure   what an author writes
learner, replies, slips   the proxy to an answer in a worker, and how its replies are read
trials, conclusion        trainings with their second chance, and the multiple-choice question
ledger, stored, places    what is known without running, and where in the learner's file it points
plugin, run               the pytest plugin, and the call that grades a submission
"""
