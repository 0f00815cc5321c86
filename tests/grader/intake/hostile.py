"""Reads one hostile input under caps on memory and CPU time, and prints what became of it.

Run as `python -m tests.grader.intake.hostile CASE`.
"""

import resource
import struct
import sys
import zipfile

from grader.intake import limits, read_files
from grader.messages import Unusable
from tests.grader.intake.building import ANSWER, notebook, zipped

MEMORY_BYTES, CPU_SECONDS = 1 << 30, 20
ROOM = limits.CODE_CHARACTERS - 1000


def script(text):
    return {"a.py": (ANSWER + text).encode()}


def repeated(piece, before="", after=""):
    return script(before + piece * (ROOM // len(piece)) + after)


def with_header(archive, offset, layout, value):
    """A zip of one file, whose table of contents tells another story."""
    data = bytearray(archive)
    struct.pack_into(layout, data, data.rindex(b"PK\1\2") + offset, value)
    return bytes(data)


def many_entries(count, size=0):
    one = claiming(size)
    start, end = one.rindex(b"PK\1\2"), one.rindex(b"PK\5\6")
    table = one[start:end] * count
    ending = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 1, 1, len(table), start, 0)
    return {"a.zip": one[:start] + table + ending}


def claiming(size):
    return with_header(zipped({"a.py": ANSWER}), 24, "<L", size)


def with_output(lines):
    cell = {"cell_type": "code", "source": ANSWER, "outputs": [{"text": "FLOOD"}]}
    return {"a.ipynb": notebook(cell).replace(b'"FLOOD"', b"[" + lines + b'""]')}


def chain(link, count):
    return "".join(link.format(i, i + 1) for i in range(count))


# Each with the key of its refusal, or None where the answer must be found.
CASES = {
    "file over the limit": (lambda: {"a.py": b"#" * (limits.FILE_BYTES + 1)}, "big_file"),
    "one long line": (lambda: {"a.py": b"1+" * (limits.FILE_BYTES // 2)}, "much_code"),
    "100,000 statements": (lambda: script("x = 1\n" * 100_000), "much_code"),
    "statements up to the limit": (lambda: repeated("print(coverage(), [1, 2], 'text')\n"), None),
    "outputs up to the limit": (lambda: with_output(b'"tensor([0.1, 0.2])\\n",' * 2_000_000), None),
    "tiny outputs": (lambda: with_output(b"{}," * 16_000_000), "big_outputs"),
    "deep JSON": (lambda: {"a.ipynb": b'{"cells":' + b"[" * 1_000_000}, "cut_off"),
    "deep brackets": (lambda: repeated("("), None),
    "deep sum": (lambda: repeated("1+", "x = ", "1"), None),
    "deep attributes": (lambda: script("x" + ".a" * 900), "tangled"),
    "deep loops": (
        lambda: script("".join(" " * i + "for x in y:\n" for i in range(60)) + " " * 60 + "z"),
        None,
    ),
    "calls that double": (
        lambda: script(chain("def f{1}(x): f{0}([x]); f{0}([x, x])\n", 60) + "f60(0)"),
        None,
    ),
    "each holds the last": (lambda: script(chain("x{1} = [x{0}]\n", 10_000)), "tangled"),
    "tiny statements": (lambda: repeated("x\n"), None),
    "magics": (lambda: repeated("!echo it's a shell line (\n"), None),
    "syntax errors": (lambda: repeated("this line does not parse\n"), None),
    "newer syntax": (lambda: repeated('f"{d["k"]}"\n'), "tangled"),
    "deep newer syntax": (lambda: script('f"{d["k"]}" + ' + "[" * 4000 + "]" * 4000), None),
    "long newer syntax": (lambda: script('f"{d["k"]}" + ' + "-" * 2900 + "1"), None),
    "format fields": (lambda: repeated("{x}", "f'", "'"), "tangled"),
    "zip of too many": (lambda: many_entries(900_000), "many_entries"),
    "zip of as many as are listed": (lambda: many_entries(400_000), "many_entries"),
    "zip of too much": (lambda: many_entries(5, size=1 << 30), "big_archive"),
    "zips of too much": (lambda: {f"{i}.zip": claiming(3 << 30) for i in range(2)}, "big_archive"),
    "zip entry over the limit": (lambda: {"a.zip": claiming(1 << 30)}, "big_file"),
    "zip entry larger than it says": (
        lambda: {"a.zip": with_header(zipped({"a.py": bytes(60 << 20)}), 24, "<L", 10)},
        "damaged_zip",
    ),
    "zip of large files": (
        lambda: {f"{i}.zip": claiming(limits.FILE_BYTES) for i in range(6)},
        "big_submission",
    ),
    "zip with a password": (
        lambda: {"a.zip": with_header(zipped({"a.py": ANSWER}), 8, "<H", 1)},
        "encrypted",
    ),
    "zip by bzip2": (lambda: {"a.zip": zipped({"a.py": ANSWER}, zipfile.ZIP_BZIP2)}, "compression"),
}

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    try:
        print(*read_files(CASES[sys.argv[1]][0]()).answers)
    except Unusable as refusal:
        print(refusal.message.key)
