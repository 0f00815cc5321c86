"""The search for copies: how its time grows, or, given a folder, what it finds.

The folder holds independent answers, one script a student, to which copies are added.
"""

import ast
import random
import sys
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

from grader.classroom.copies.folder import review_copies
from grader.classroom.copies.page import Author
from grader.classroom.files import Outputs
from grader.course import chosen
from grader.starters.fingerprints import fingerprint
from grader.submission import Statement
from tests.grader.classroom.copies.classes import RIGHT, copy_of, matches, solution, work
from tests.grader.classroom.copies.disguises import disguise

remembered = cache(fingerprint)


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


def runs(out, authors):
    """How many are flagged, and the CPU seconds of a first run, a rerun, and one with late work."""
    written, seconds = {}, []
    on_time = dict(list(authors.items())[1:])
    for present in (on_time, on_time, authors):
        files, start = Outputs(out, written), time.process_time()
        flagged = review_copies(files, present, "en")
        written = files.written
        seconds.append(f"{time.process_time() - start:.1f}")
    return len(flagged), *seconds


def growth(sizes=(300, 3000)):
    right = [work(source) for source in RIGHT.values()]
    solutions = {e.id: work(solution(e.id))[e.id] for e in chosen(None)}
    kinds = {
        "mostly unlike": (right, rewritten),
        "a few rings, edited": (right, lambda text, rng: disguise(text, rng, edits=1)),
        "all the solutions": ([solutions], disguise),
    }
    print("| Class | Students | Flagged | First run | Rerun | One more student |")
    for kind, (originals, change) in kinds.items():
        for size in sizes:
            with tempfile.TemporaryDirectory() as out:
                found = runs(Path(out), class_of(size, originals, change))
            print("|", " | ".join(map(str, [kind, size, *found])), "|", flush=True)


def count(folder):
    honest = {path.name: work(path.read_text("utf-8")) for path in sorted(folder.glob("*.py"))}
    flagged = matches(honest, reduce)
    print(f"Independent students flagged: {len(flagged)} of {len(honest)}")
    for student, found in flagged.items():
        print(f"  {student}:", sorted(f"{id} like {other or 'solution'}" for id, other in found))

    solutions = [(None, {e.id: work(solution(e.id))[e.id]}) for e in chosen(None)]
    answers = [(name, {id: whole[id]}) for name, whole in honest.items() for id in whole]
    originals = {
        "a student's whole work": list(honest.items()),
        "one answer of a student's": answers,
        "a solution": 5 * solutions,
    }
    for edits, how in ((0, "disguised"), (2, "disguised and edited")):
        for kind, planted in originals.items():
            rng, missed = random.Random(0), Counter()
            for author, original in planted:  # each in a class of its own
                found = matches(honest | {"copier": copy_of(original, rng, edits)}, reduce)
                if author not in {other for _, other in found.get("copier", ())}:
                    missed[", ".join(original)] += 1
            hits = len(planted) - missed.total()
            print(f"Copies of {kind}, {how}: found {hits} of {len(planted)}", dict(missed) or "")


def reduce(sources):
    return remembered(tuple(sources))


if __name__ == "__main__":
    if folders := sys.argv[1:]:
        count(Path(folders[0]))
    else:
        growth()
