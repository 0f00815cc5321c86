"""Feeds a pool with jobs, a few at a time, and saves each result as it arrives."""

import time
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace

from grader.classroom.download import Download
from grader.classroom.job import Graded, Job, Rules
from grader.classroom.pools import Pool
from grader.classroom.progress import progress
from grader.classroom.store import Result, Store
from grader.classroom.students import Student
from grader.messages import DEFAULT_LANGUAGE, say
from grader.report.text import tell

# Enough that no core waits for its next job, and few enough that memory stays flat.
JOBS_IN_HAND_PER_CORE = 2
SECONDS_BETWEEN_LOOKS = 1  # at how many workers a cluster has


def is_graded(student: Student, download: Download, store: Store, rules: Rules) -> bool:
    result = store.load(student, DEFAULT_LANGUAGE)
    if result is None or result.report.score is None:
        return False
    if not all(check.lasting for each in result.report.exercises for check in each.checks):
        return False
    return result.fingerprint == download.job(student, rules).fingerprint()


def grade_all(
    students: list[Student],
    download: Download,
    store: Store,
    rules: Rules,
    pool: Pool,
    language: str,
    fresh: bool,
) -> None:
    if not pool.size():
        tell(say("class.waiting"), language)
    waiting = deque(students)
    running: dict[Future[Graded], tuple[Student, Job]] = {}
    with progress(len(students), pool.size() or 1, language) as advance:
        while waiting or running:
            size = pool.size()
            while waiting and len(running) < JOBS_IN_HAND_PER_CORE * size:
                student = waiting.popleft()
                job = download.job(student, rules)
                job = job if fresh else replace(job, stored=store.entries(student))
                if len(waiting) < size // 2:
                    # The last to start would finish alone: let them use the cores that fall idle.
                    job = replace(job, cores=2)
                running[pool.submit(job)] = (student, job)
            if not running:
                time.sleep(SECONDS_BETWEEN_LOOKS)
            for future in wait(running, SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                student, job = running.pop(future)
                graded = pool.outcome(job, future)
                store.save(student, Result(job.fingerprint(), graded.report), graded.stored)
                advance()
