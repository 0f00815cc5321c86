"""The search for copies: what it finds among independent answers, and how its time grows."""

import ast
import random
import sys
import tempfile
import time
from pathlib import Path

from grader.classroom.copies.folder import review_copies
from grader.classroom.copies.page import Author
from grader.course import chosen
from grader.submission import Statement
from tests.grader.classroom.copies.classes import RIGHT, solution, work
from tests.grader.classroom.copies.disguises import disguise

SIZES = (300, 3000)


def rewritten(source, rng):
    """Unlike its original in most lines, each in one of a few ways: so lines recur in a class."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and rng.random() < 0.8:
            node.attr += str(int(rng.paretovariate(0.3)))
    return ast.unparse(tree)


def class_of(size, originals, change):
    rng = random.Random(size)
    texts = [
        {id: "\n".join(part.source for part in code) for id, code in original.items()}
        for original in originals
    ]
    return {
        f"s{n}": Author(
            f"Student {n}",
            {
                id: (Statement(change(text, rng), "answers.py", None, 1),)
                for id, text in rng.choice(texts).items()
            },
        )
        for n in range(size)
    }


def timed(out, authors):
    start = time.process_time()
    flagged = review_copies(out, authors, "en")
    return time.process_time() - start, len(flagged)


def growth(sizes):
    right = [work(source) for source in RIGHT.values()]
    solutions = {e.id: work(solution(e.id))[e.id] for e in chosen(None)}
    kinds = {
        "mostly unlike": (right, rewritten),
        "three rings, edited": (right, lambda text, rng: disguise(text, rng, edits=1)),
        "all the solutions": ([solutions], disguise),
    }
    print("| Class | Students | Flagged | First run, CPU s | Rerun, CPU s |\n|---|---|---|---|---|")
    for kind, (originals, change) in kinds.items():
        for size in sizes:
            authors = class_of(size, originals, change)
            with tempfile.TemporaryDirectory() as out:
                (first, flagged), (again, _) = (timed(Path(out), authors) for _ in range(2))
            print(f"| {kind} | {size} | {flagged} | {first:.1f} | {again:.1f} |", flush=True)


if __name__ == "__main__":
    growth(list(map(int, sys.argv[1:])) or SIZES)
