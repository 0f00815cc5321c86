"""Do the four reference solutions fit Gradescope's default container? Linux only."""

import resource
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from grader.course import chosen
from grader.gradescope import write_autograder
from tests.grader.gradescope_mock import Container
from tests.grader.worker.support import REPOSITORY


def megabytes(root):
    """Shared heap counts once. Libraries count in full, though other programs may share them."""
    heap, libraries = 0, [0]
    for process in [root, *root.children(recursive=True)]:
        with suppress(OSError, KeyError):
            files = [Path(f"/proc/{process.pid}/{name}") for name in ("status", "smaps_rollup")]
            rows = [line.split() for file in files for line in file.read_text().splitlines()]
            sizes = {row[0]: int(row[1]) for row in rows if row[-1] == "kB"}
            heap += sizes["Pss_Anon:"] + sizes["Pss_Shmem:"]
            libraries.append(sizes["RssFile:"])
    return (heap + sum(libraries)) / 1024


def main():
    solutions = (REPOSITORY / "solutions/en").glob("*.py")
    files = {path.name: path.read_text(encoding="utf-8") for path in solutions}
    with tempfile.TemporaryDirectory() as name:
        write_autograder(
            Path(name, "autograder.zip"), [exercise.id for exercise in chosen(None)], "en"
        )
        container = Container(Path(name), Path(name, "autograder.zip"), files)
        peak = 0
        with container.start() as process:
            root = psutil.Process(process.pid)
            while process.poll() is None:
                peak = max(peak, megabytes(root))
                time.sleep(0.1)
        score = container.results().get("score")
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    print("| Score | Peak memory (768 MB allowed) | CPU | At half a CPU (600 s allowed) |")
    print("|---|---|---|---|")
    print(f"| {score} | {peak:.0f} MB | {cpu:.0f} s | {2 * cpu:.0f} s |")


if __name__ == "__main__":
    main()
