"""What the two long studies share: the right answers, and runs that survive an interruption."""

import argparse
import hashlib
import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache
from pathlib import Path

from tqdm import tqdm

from grader.defaults import cores
from grader.exercise import chosen
from grader.grading import checks_version
from grader.intake import read_submission
from grader.worker import Workers

ROOT = Path(__file__).parents[2]
REFERENCE = "reference"
STYLES = {REFERENCE: ROOT / "solutions" / "en"} | {
    path.stem: path for path in sorted(Path(__file__).with_name("right").glob("*.py"))
}


@cache
def submission(style):
    return read_submission([STYLES[style]])


@cache
def workers():
    return Workers()


def options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--exercise", action="append", metavar="ID")
    parser.add_argument("--jobs", type=int, default=cores())
    parsed = parser.parse_args()
    return chosen(parsed.exercise), parsed.jobs


def styles_of(exercise):
    return [style for style in STYLES if exercise.id in submission(style).answers]


def run_all(name, job, runs, jobs):
    """`job(exercise id, style, seed)` for each run. Results are kept until the code changes."""
    folder = ROOT / ".cache" / name
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        run: folder / f"{'-'.join(map(str, run))}-{fingerprint(*run[:2])}.json" for run in runs
    }
    missing = [run for run, file in files.items() if not file.exists()]
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))
    try:
        futures = {pool.submit(job, *run): files[run] for run in missing}
        for future in tqdm(
            as_completed(futures), name, len(runs), initial=len(runs) - len(missing)
        ):
            partial = futures[future].with_suffix(".part")
            partial.write_text(json.dumps(future.result()), encoding="utf-8")
            partial.replace(futures[future])
    finally:
        pool.shutdown(cancel_futures=True)
    return {run: json.loads(file.read_bytes()) for run, file in files.items()}


@cache
def fingerprint(exercise_id, style):
    programs = submission(style).answers[exercise_id].programs.values()
    code = [statement.source for program in programs for statement in program.statements]
    return hashlib.sha256(repr([checks_version(), code]).encode()).hexdigest()[:12]
