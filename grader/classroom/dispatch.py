"""Feeds a pool with jobs, a few at a time, and saves each result as it arrives."""

import time
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, wait

from grader.classroom.job import Graded, Job, Rules
from grader.classroom.members import Member
from grader.classroom.pools import Pool
from grader.classroom.progress import progress
from grader.classroom.store import Store
from grader.messages import DEFAULT_LANGUAGE, say
from grader.report.text import tell

# Enough that no core waits for its next job, and few enough that memory stays flat.
JOBS_IN_HAND_PER_CORE = 2
SECONDS_BETWEEN_LOOKS = 1  # at how many workers a cluster has


def needs_grading(member: Member, store: Store, rules: Rules, fresh: bool) -> bool:
    student = member.student
    if not member.handed_in or not student.work:
        return False
    result = None if fresh else store.load(student, DEFAULT_LANGUAGE)
    if not result or result.fingerprint != rules.fingerprint(student.work, member.preferred):
        return True
    # An endless loop need not be waited for again once a person has settled its grade.
    return not result.is_lasting and not member.is_settled(result.report)


def grade_all(
    members: list[Member], store: Store, rules: Rules, pool: Pool, language: str, fresh: bool
) -> None:
    if not pool.size():
        tell(say("class.waiting"), language)
    waiting = deque(members)
    running: dict[Future[Graded], tuple[Member, Job]] = {}
    with progress(len(members), pool.size() or 1, language) as advance:
        while waiting or running:
            size = pool.size()
            while waiting and len(running) < JOBS_IN_HAND_PER_CORE * size:
                member = waiting.popleft()
                stored = {} if fresh else store.entries(member.student)
                # The last to start would finish alone: let them use the cores that fall idle.
                cores = 2 if len(waiting) < size // 2 else 1
                job = Job(rules, store.files(member.student), member.preferred, stored, cores)
                running[pool.submit(job)] = (member, job)
            if not running:
                time.sleep(SECONDS_BETWEEN_LOOKS)
            for future in wait(running, SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                member, job = running.pop(future)
                fingerprint = rules.fingerprint(member.student.work, member.preferred)
                store.save(member.student, fingerprint, pool.outcome(job, future))
                advance()
