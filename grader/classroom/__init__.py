"""Grades a whole class, through a term.

layouts, students, folders, finding, download   a download -> who handed in what
gradebooks, roster, matching                    a roster -> who is who
decisions, members                              the instructor's table -> what is decided of whom
arrivals, plan, preview                         all of these and the folder -> what a run will do
dispatch, pools, lanes, cluster, job, uploads   jobs -> results
store, records, upgrade                         what the folder remembers
copies                                          the graded code -> answers that are alike
grades, cells, pages, summary, outputs, files   results and decisions -> what people read and upload
"""

from grader.classroom.plan import Request
from grader.classroom.run import grade_class

__all__ = ["Request", "grade_class"]
