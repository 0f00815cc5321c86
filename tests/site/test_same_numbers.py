"""The languages share one process. They publish a reader's own numbers, or the build stops."""

import re

import pytest

from sitegen.course import Fault
from tests.site.tiny import SECOND

# What a shared cell sets up, what a translated cell then does, and the culprit to be named.
CHANGES = {
    "list": ("rows = []", "rows.append(1)", "rows"),
    "nested dictionary": ("log = {'a': {'n': 0}}", "log['a']['n'] += 1", "log"),
    "translated key": ("scores = {}", 'scores["hour"] = 1', "scores"),
    "set": ("left = {1, 2, 3}", "left.pop()", "left"),
    "deque": ("from collections import deque\nq = deque()", "q.append(1)", "q"),
    "array": ("x = np.ones((400, 400)).T", "x[7, 9] *= -1", "x"),
    "table": ("import pandas\nt = pandas.DataFrame({'a': [1]})", "t.loc[0, 'a'] += 1", "t"),
    "tensor": ("w = torch.zeros(2)", "w.add_(1)", "w"),
    "gradient": ("net = torch.nn.Linear(1, 1)", "net(torch.ones(1)).backward()", "net"),
    "attribute": ("class A:\n    pass\n\n\na = A()\na.n, a.me = 0, a", "a.n += 1", "a"),
    "class attribute": ("class A:\n    n = 0", "A.n += 1", "A"),
    "through a function": ("rows = []\nadd = lambda: rows.append(1)", "add()", "rows"),
    "closure": ("add = (lambda rows: lambda: rows.append(1))([])", "add()", "add"),
    "default argument": ("add = lambda rows=[]: rows.append(1)", "add()", "add"),
    "bound method": ("add = [].append", "add(1)", "add"),
    "iterator": ("items = iter([1, 2, 3])", "next(items)", "items"),
    "generator": ("items = (0 for _ in range(9))", "next(items)", "items"),
    "NumPy generator": ("rng = np.random.default_rng(0)", "rng.random()", "rng"),
    "PyTorch generator": ("g = torch.Generator()", "torch.rand(1, generator=g)", "g"),
    "Python generator": ("r = random.Random(0)", "r.random()", "r"),
    "global NumPy": ("pass", "np.random.rand()", "NumPy"),
    "global PyTorch": ("pass", "torch.rand(1)", "PyTorch"),
    "global Python": ("pass", "random.random()", "random"),
    "course module": ("from rnnlab import plots", "plots.BOX = [plots.COLOURS.popitem()]", "plots"),
}
# No shared object changes from run to run here, and yet the numbers differ.
DIFFERENCES = {
    "first run only": ("seen = set()", 'print("hour", len(seen))\nseen.add(1)', "shows 1 where"),
    "file": ("pass", 'print("hour", file=open("f", "a"))\nlen(open("f").readlines())', "shows 2"),
    "sign": ("pass", 'print(-1 if "hour"[-1] == "r" else 1)', "original shows -1"),
    "line": ("pass", 'plt.plot(np.random.default_rng().random(3), label="hour");', "other data"),
    "bar": ("pass", 'plt.bar("hour", time.time());', "other data"),
    "title": ("pass", 'plt.title(f"{time.time_ns()} " + "hour");', "where the original shows"),
    "prose": ("pass", 'n = "hour".count("a")\n\n# %% [markdown]\n# {{n}}', "1 here, but 0"),
    "outdated name": (
        "x = 1\nf = lambda: x",
        'x = 2\nprint("hour")\n\n# %%\nf()',
        "Pass it to the function",
    ),
}


def write(tiny, shared, translated):
    libraries = {"np": "numpy as np", "plt": "matplotlib.pyplot as plt"}
    libraries |= {name: name for name in ("random", "time", "torch")}
    used = [line for name, line in libraries.items() if f"{name}." in shared + translated]
    imports = "".join(f"import {line}\n" for line in used)
    cells = f'\n# %%\n{imports}{shared}\n\n# %% alt="A rising line"\n{translated}\n'
    tiny.write_lesson("02-second", SECOND + cells)


def complaint(tiny):
    with pytest.raises(Fault):
        tiny.build("02-second")
    return "\n".join(tiny.log)


@pytest.mark.parametrize("case", CHANGES)
def test_a_translated_cell_may_not_keep_changing_what_is_shared(tiny, case):
    shared, change, culprit = CHANGES[case]
    write(tiny, shared, f'{change}\nprint("hour")')
    said = re.search(
        r"02-second.py: .*\nIt (?:keeps changing|draws .*? from) (.*?)\. The", complaint(tiny)
    )
    assert culprit in re.split(r"\W+", said[1])


@pytest.mark.parametrize("case", DIFFERENCES)
def test_a_translated_cell_may_not_show_other_numbers(tiny, case):
    shared, translated, cause = DIFFERENCES[case]
    write(tiny, shared, translated)
    assert cause in complaint(tiny)


def test_reading_caching_and_changes_that_settle_are_allowed(tiny):
    shared = """\
import functools, pandas, threading
net, lock, rng = torch.nn.LSTM(1, 2), threading.Lock(), np.random.default_rng(0)
table = pandas.DataFrame({"a": [1.5, 2.5]}, pandas.date_range("2020-01-01", periods=2))
days, keys, waiting = table.groupby(table.index.day), {1: 2}.keys(), (n for n in [1])
square, flat = functools.cache(lambda n: n * n), torch.ones(2, 2).T.bfloat16()
empty, one, column = torch.ones(0), torch.tensor(True), torch.ones(1, 3)[:, 1]
figure, axes = plt.subplots()
plt.close()"""
    translated = """\
net.eval()
table["b"] = table.a * 2
rows = [np.random.default_rng(1).integers(9)]
rows.append(net(torch.ones(1, 1))[0].shape[1])
print("hour", days.b.sum().max(), square(3), len(rows))
plt.plot(table.b, label="hour")"""
    write(tiny, shared, translated)
    tiny.build("02-second")
    assert "hour 5.0 9 2" in tiny.text("lessons/02-second")
    assert "hora 5.0 9 2" in tiny.text("es/lessons/02-second")


def test_a_translator_may_write_a_number_where_the_original_has_a_word(tiny):
    tiny.edit("lessons/es/01-first.py", "Entrenamientos", "De 18 a 24 h")
    tiny.build("01-first")
    assert "De 18 a 24 h 1" in tiny.text("es/lessons/01-first")
