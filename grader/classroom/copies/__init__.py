"""Flags answers that match a solution or another student's. A flag changes no score.

matching   which answers to one exercise are alike, from `grader.starters.fingerprints`
finder     a class's graded code -> each student's flags
page       a student's flags -> a line for `review`, and the code side by side
folder     keeps those pages, and what makes a rerun quick, in the class's folder
"""
