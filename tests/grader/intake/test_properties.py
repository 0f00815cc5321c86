"""Leaving experiments out never changes how an answer behaves, and no input causes a traceback."""

import ast
from textwrap import indent
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.intake import limits, read_files
from grader.messages import Unusable, languages
from tests.grader.intake.building import code, notebook, read_cells, result, returned, zipped
from tests.grader.intake.test_cells import LINES
from tests.grader.intake.test_slicing import NEEDED

# Names keep their types, so that any order of statements runs: {n} numbers, {l} lists of
# numbers, {d} dictionaries of lists, {a} arrays, {o} objects and {f} functions of a list.
NAMES = {kind: [f"{kind}{i}" for i in range(3)] for kind in "nldaof"}
PRELUDE = [
    "import functools, heapq, operator, random\nimport numpy as np",
    "class Box:\n    def __init__(self, items): self.items = items\n"
    "    def put(self, n): self.items.append(n)\n    def get(self): return self.items\n"
    "    @property\n    def first(self): return self.items[0]",
    "def same(x): return x\ndef fresh(x): return list(x)\nrng = random.Random(0)",
    *(
        f"n{i} = {i}\nl{i} = [{i}, 5]\nd{i} = {{'k': [{i}]}}\na{i} = np.arange(3) + {i}\n"
        f"o{i} = Box([{i}])\ndef f{i}(x): return {i}"
        for i in range(3)
    ),
]
NUMBERS = [
    *("7", "{n} + 1", "len({l})", "{l}[0]", "sum({l}) % 9", "int({a}[0]) % 9", "{o}.first"),
    *("{f}({l})", "rng.randint(0, 9)", "max({n}, {n})", "sum({n} for {n} in {l}[:2])"),
]
LISTS = [
    *("{l}", "{l}", "[{N}, 1]", "{d}['k']", "{d}.get('k')", "{o}.items", "{o}.get()", "same({l})"),
    *("fresh({l})", "{l}[:2]", "{l}.copy()", "({l} if {n} % 2 else {l})", "[{l}, {l}][{n} % 2]"),
    *("getattr({o}, 'items')", "max({l}, {l})", "next(iter({d}.values()))", "({l} or {l})"),
    *("[x for x in {d}.values()][0]", "{a}.tolist()", "(lambda: {l})()", "vars({o})['items']"),
]
SIMPLE = [
    *("{n} = {N}", "{n} += {N}", "{l} = {L}", "{l} = {l} = {L}", "{l}, {l} = {L}, {L}"),
    *("{L}.append({N})", "{L}[0] = {N}", "{l} += [{N}]", "{L}.reverse()", "{L}[0] += 1"),
    *("{d} = {{'k': {L}}}", "{d} = {d}", "{d} = dict({d})", "{d} = {{**{d}}}", "{d}['k'] = {L}"),
    *("{d}.update(k={L})", "{d}.update({d})", "{d} = dict(k={L})", "{d} = dict(zip('k', [{L}]))"),
    *("{o} = Box({L})", "{o} = {o}", "{o}.put({N})", "{o}.items = {L}", "Box.put({o}, {N})"),
    *("setattr({o}, 'items', {L})", "{a} = {a}[::-1]", "{a} = {a} + {N}", "{a} += 1"),
    *("{a}[0] = {N}", "{a}.sort()", "np.asarray({a})[1] = {N}", "np.add({a}, 1, out={a})"),
    *("heapq.heappush({L}, {N})", "rng.shuffle({L})", "operator.setitem({L}, 0, {N})"),
    *("{f}({L})", "{f} = {f}", "list(map({f}, [{L}]))", "print({N}, {L})", "coverage()"),
    *("{f} = functools.partial(lambda y, x: y.append(len(x)) or 1, {L})", "print({n} := {N})"),
    "def {f}(x):\n    x.append({n})\n    return {n}",
    "def {f}(x, y={L}):\n    y[0] = len(x)\n    return y[-1]",
    "def {f}(x):\n    global n0, l0\n    n0, l0 = n0 + 1, x\n    return 1",
    "def {f}(x):\n    {l} = list(x)\n    return len(x)",
    "def dig(x): return dig(x[0]) if type(x[0]) is list else x\ndig([[[{L}]]]).append(2)",
    "for {l} in {d}.values():\n    {l}.append(1)",
    "for _, ({l}, {n}) in enumerate(zip([{L}], {l})):\n    {l}[0] = 3",
]
COMPOUND = [
    "if {N} % 2:\n{B}",
    "if {N} % 2:\n{B}\nelif {N} % 3:\n{B}\nelse:\n{B}",
    "for {n} in range(3):\n{B}\n{B}",
    "for _ in range(3):\n{B}\n    if {N} % 2:\n        break\n{B}",
    "try:\n{B}\n    1 / ({N} % 2)\n{B}\nexcept ZeroDivisionError:\n{B}",
    "if __name__ == '__main__':\n{B}\n{B}",
]
READS = [
    *("{n}", "list({l})", "str({d})", "{a}.tolist()", "list({o}.items)", "{f}([1])"),
    *("({l}.append(1), list({l}))", "({d}['k'].append(1), list({l}))"),
]


def filled(template, random, depth=0):
    class Choices:
        def __getitem__(self, key):
            if key == "B":
                options = SIMPLE + COMPOUND * (depth < 1)
                return indent(filled(random.choice(options), random, depth + 1), "    ")
            return filled(random.choice((NAMES | {"N": NUMBERS, "L": LISTS})[key]), random)

    return template.format_map(Choices())


def random_cells(random):
    # An experiment's call of the answer changes nothing: what it might is followed only in part.
    answer = filled(f"def coverage(live=False): return live and {random.choice(READS)}", random)
    cells = [filled(random.choice(SIMPLE + COMPOUND * 2), random) for _ in range(25)]
    return [*PRELUDE, answer, *cells, "coverage = functools.partial(coverage, True)"]


def check_same_behaviour(cells):
    submission = read_cells(*cells)
    assert result(submission) == returned(cells), "\n".join(cells)
    return len(code(submission)) / len("\n".join(cells))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_leaving_experiments_out_never_changes_an_answer(random):
    assert check_same_behaviour(random_cells(random)) < 1


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_nor_when_calls_are_too_involved_to_follow(random):
    with mock.patch.object(limits, "CALLS_IN_DETAIL", -1):
        check_same_behaviour(random_cells(random))


SAMPLES = [
    *(text for text in NEEDED.values() if len(text) < 500),
    *LINES,
    """x = f"{d["k"]!r:>{w}} {y=}" 'z'\ntype T = int""",
    "def coverage(): return K",
]
DEBRIS = [
    *"()[]{}'\"\\\n\t\r\0\f:;,=@%!?#*. é\ud800",
    '"""',
    "    ",
    "coverage",
    "def ",
    "%%time\n",
]


def damaged(sequence, pieces, random):
    for _ in range(random.randrange(4)):
        at = random.randrange(len(sequence) + 1)
        sequence = sequence[:at] + random.choice(pieces) + sequence[at + random.randrange(3) :]
    return sequence


def random_files(random):
    cells = [damaged(random.choice(SAMPLES), DEBRIS, random) for _ in range(4)] + SAMPLES[-1:]
    cells = [cell.encode(errors="replace").decode() for cell in cells]
    name, data = random.choice(
        [
            ("a.py", "\n".join(cells).encode()),
            ("a.ipynb", notebook(*cells)),
            ("a.ipynb", notebook(*cells).replace(b"K", b"\\ud800", 1)),
            ("a.zip", zipped({"a.py": "from b import *", "b.py": "\n".join(cells)})),
        ]
    )
    if random.random() < 0.4:
        data = damaged(data, [random.randbytes(2), b"\xff\xff", b""], random)
    return {name: data}


def check_no_traceback(files):
    try:
        submission = read_files(files)
    except Unusable as refusal:
        messages, programs = [refusal.message], []
    else:
        programs = [p for answer in submission.answers.values() for p in answer.programs.values()]
        programs += [
            p for a in submission.answers.values() if a.earlier for p in a.earlier.programs.values()
        ]
        messages = [*submission.notes, *(p.problem for p in programs if p.problem)]
    assert all(message.text(language) for message in messages for language in languages())
    for program in programs:
        for source in [*(s.source for s in program.statements), *program.helpers.values()]:
            ast.parse(source)


@pytest.mark.filterwarnings("ignore:invalid")
@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_damaged_files_give_plain_python_or_a_message(random):
    check_no_traceback(random_files(random))
