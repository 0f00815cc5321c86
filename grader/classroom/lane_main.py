"""The process behind a lane: it reads jobs from its input and writes reports to its output."""

import os
import pickle
import platform
import queue
import threading
import traceback
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from grader.checks.places import units
from grader.checks.run import grade
from grader.classroom.job import Code, Graded, Job, Rules, graders_fault, grading_version
from grader.classroom.uploads import submission_of
from grader.course import chosen, preload_for
from grader.messages import Unusable, say
from grader.submission import Submission
from grader.worker import Workers

# A run that is killed cannot tell a cluster's lanes to close.
IDLE_SECONDS = 120
TRIES_WHEN_KILLED = 2


def main() -> None:
    requests, replies = _private_pipes()
    jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
    busy = threading.Event()
    threading.Thread(target=_listen, args=(requests, jobs, busy), daemon=True).start()
    with ExitStack() as stack, suppress(queue.Empty, BrokenPipeError):
        workers = None
        while job := jobs.get(timeout=IDLE_SECONDS):
            reply: Graded | Unusable
            try:
                workers = workers or stack.enter_context(_start_workers(job.rules))
                reply = graded(job, workers)
            except Unusable as refusal:
                reply = Unusable(say("class.on", machine=platform.node(), what=refusal.message))
            busy.clear()
            pickle.dump(reply, replies)
            replies.flush()


class _Touched:
    """Notes the entries that a grading uses. The others belong to answers that are gone."""

    def __init__(self, earlier: dict[str, Any]) -> None:
        self.earlier = earlier
        self.touched: dict[str, Any] = {}

    def get(self, key: str) -> Any:
        if key in self.earlier:
            self.touched.setdefault(key, self.earlier[key])
        return self.touched.get(key)

    def __setitem__(self, key: str, value: Any) -> None:
        self.touched[key] = value


def graded(job: Job, workers: Workers) -> Graded:
    rules, store = job.rules, _Touched(job.stored)
    try:
        submission = submission_of(job)
        # A worker may be killed from outside, as when memory runs out. Only its checks run again.
        for _ in range(TRIES_WHEN_KILLED):
            report = grade(
                submission,
                workers,
                exercise_ids=rules.exercise_ids,
                seed=rules.seed,
                timeout=rules.timeout,
                jobs=job.cores,
                store=store,
            )
            if all(c.fact.key != "worker.killed" for e in report.exercises for c in e.checks):
                break
        else:
            report.doubts.append(say("class.killed"))
        return Graded(report, code_of(submission), store.touched)
    except Exception as error:
        # Its text could hold the seed, and the student will read this.
        traceback.print_exc()
        return graders_fault(job, type(error).__name__)


def code_of(submission: Submission) -> Code:
    code = {}
    for id, answer in submission.answers.items():
        versions = filter(None, [answer, answer.earlier])
        programs = [program for version in versions for program in version.programs.values()]
        run = {unit: None for program in programs for unit in units(program).values()}
        code[id] = sorted(run, key=lambda unit: (unit.file, unit.cell or 0, unit.line))
    return code


def _start_workers(rules: Rules) -> Workers:
    if grading_version(rules.exercise_ids) != rules.version:
        raise Unusable(say("class.other_checks"))
    return Workers(
        "required" if rules.sandbox else "off",
        preload=preload_for(chosen(rules.exercise_ids)),
        hidden=map(Path, rules.private),
    )


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Moves the pipes to where no `print`, and no child process, can reach them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _listen(
    requests: IO[bytes], jobs: queue.SimpleQueue[Job | None], busy: threading.Event
) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            job = pickle.load(requests)
            busy.set()
            jobs.put(job)
    if busy.is_set():
        os._exit(1)  # nobody is waiting for the grade, and the workers end with this process
    jobs.put(None)


if __name__ == "__main__":
    main()
