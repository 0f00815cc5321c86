"""What an answer needs is kept, and experiments are not."""

from textwrap import dedent

import pytest

from tests.grader.intake.building import ANSWER, STUB, code, program, read, read_cells, result

# Each defines K, so that K == 7 when it has all run.
NEEDED = {
    "late binding": "K = 1\nK = 7",
    "augmented": "K = 3\nK += 4",
    "unpacking": "a, (K, *b) = 1, (7, 2)",
    "chained": "a = b = [1]\na[0] = 7\nK = b[0]",
    "walrus": "print(K := 7)",
    "walrus in a comprehension": "K = 0\n[K := i for i in range(8)]",
    "item": "c = {'k': 1}\nc['k'] = 7\nK = c['k']",
    "method": "c = []\nc.append(7)\nK = c[0]",
    "alias": "c = [1]\nd = c\nd[0] = 7\nK = c[0]",
    "alias of a part": "c = {'a': [1]}\nd = c['a']\nd[0] = 7\nK = c['a'][0]",
    "alias in a holder": "c = [1]\nd = {'c': c}\nd['c'][0] = 7\nK = c[0]",
    "loop alias": "c = [[1]]\nfor i, d in enumerate(c):\n    d[0] = 7\nK = c[0][0]",
    "passed on": "c = [1]\ndef put(to): to[0] = 7\nput(c)\nK = c[0]",
    "passed to a library": "import heapq\nc = [9]\nheapq.heappush(c, 7)\nK = c[0]",
    "bound method": "c = []\nadd = c.append\nadd(7)\nK = c[0]",
    "global": "K = 1\ndef put():\n    global K\n    K = 7\ndef setup(): put()\nsetup()",
    "closure": "def make():\n    n = 0\n    def bump():\n        nonlocal n\n        n += 7\n"
    "    return bump, lambda: n\nbump, get = make()\nbump()\nK = get()",
    "default argument": "c = [1]\ndef put(to=c): to[0] = 7\nput()\nK = c[0]",
    "recursion": "c = [1]\ndef put(to, n):\n    if n: return put(to[0], n - 1)\n    to[0] = 7\n"
    "put([[c]], 2)\nK = c[0]",
    "long chain of calls": "c = [1]\ndef f0(x):\n    global J\n    x[0], J = 3, 4\n"
    + "".join(f"def f{i + 1}(x): f{i}(x)\n" for i in range(200))
    + "f200(c)\nK = c[0] + J",
    "partial": "from functools import partial\nc = [1]\ndef put(to, v): to[0] = v\n"
    "f = partial(put, c)\nf(7)\nK = c[0]",
    "callback": "c = []\nlist(map(lambda v: c.append(v), [7]))\nK = c[0]",
    "method as callback": "c = []\nlist(map(c.append, [7]))\nK = c[0]",
    "value at the time of a call": "n = 7\ndef get(): return n\nK = get()\nn = 1",
    "class attribute": "class C: k = 1\nC.k = 7\nK = C.k",
    "class method": "class C:\n    @classmethod\n    def put(cls): cls.k = 7\nC.put()\nK = C.k",
    "setattr": "class C: k = 1\nsetattr(C, 'k', 7)\nK = C.k",
    "instance": "class C:\n    def put(self): self.k = 7\nc = C()\nc.put()\nK = c.k",
    "inherited": "log = []\nclass B:\n    def __init__(self): log.append(7)\nclass C(B):\n"
    "    def __init__(self): super().__init__()\nC()\nK = log[0]",
    "special method": "log = []\nclass C:\n    def __setitem__(self, i, v): log.append(v)\n"
    "C()[0] = 7\nK = log[0]",
    "context manager": "log = []\nclass C:\n    def __enter__(self): log.append(7)\n"
    "    def __exit__(self, *a): pass\nwith C(): pass\nK = log[0]",
    "dataclass": "from dataclasses import dataclass, field\n@dataclass\nclass C:\n"
    "    ks: list = field(default_factory=list)\nc = C()\nc.ks.append(7)\nK = c.ks[0]",
    "registry": "R = {}\ndef register(f):\n    R[f.__name__] = f\n    return f\n"
    "@register\ndef seven(): return 7\nK = R['seven']()",
    "subclass registry": "R = []\nclass B:\n    def __init_subclass__(cls): R.append(cls)\n"
    "class C(B): k = 7\nK = R[0].k",
    "registered by a method": "R = []\n@R.append\ndef seven(): return 7\nK = R[0]()",
    **{
        f"singledispatch {n}": "from functools import singledispatch\nfrom numbers import Real\n"
        f"@singledispatch\ndef f(x): return 1\n{registering}\nJ = 7\nK = f(0)"
        for n, registering in enumerate(
            [
                "@f.register\ndef _(x: Real): return J",
                "@f.register(str)\n@f.register(int)\ndef _(x): return J",
                "f.register(int, lambda x: J)",
                "f.register(int)(lambda x: J)",
            ]
        )
    },
    "a graded function's argument": "def set_forget_bias(c): c[0] = 7\nc = [1]\n"
    "set_forget_bias(c)\nK = c[0]",
    "a graded function's global": "def make_windows():\n    global K\n    K = 7\nmake_windows()",
    "array view": "import numpy as np\na = np.zeros(3)\nv = a[1:].reshape(2, 1)\nv += 7\nK = a[1]",
    "array out": "import numpy as np\na = np.zeros(1)\nnp.add(a, 7, out=a)\nK = a[0]",
    "iterator": "it = iter([1, 7])\nnext(it)\nK = next(it)",
    "try": "try:\n    import not_installed\n    K = 1\nexcept ImportError:\n    K = 7",
    "import after an unused one": "try:\n    import not_installed\n    from math import floor\n"
    "except ImportError:\n    pass\nK = floor(7.5)",
    "one name of an import": "import not_installed, math\nK = math.floor(7.5)",
    "submodule": "import xml.dom\nimport xml.sax\nK = xml.dom.Node.PROCESSING_INSTRUCTION_NODE",
    "star": "from not_installed import *\nfrom math import *\nK = floor(7.5)",
    "future": "from __future__ import annotations\ndef f(x: Later) -> Later: return 7\nK = f(1)",
    "main guard": "K = 1\nif __name__ == '__main__':\n    K = 7",
    "elif": "K = 7\nif K == 7:\n    K = K\nelif K:\n    print(1)\nelse:\n    print(2)",
    "branch not taken": "K = 7\nif K < 0:\n    K = 1",
    "loop variable": "K = 1\nfor K in (5, 7):\n    print(K)",
    "break": "for i in range(99):\n    K = i\n    if i == 7:\n        break",
    "carried round a loop": "a = K = 0\nfor i in range(9):\n    K = a\n    a = i",
    "inner loop": "for _ in 'a':\n    a = 0\n    for i in range(9):\n        K = a\n        a = i",
    "while": "K = i = 0\nwhile i < 7:\n    K += 1\n    i += 1",
    "match": "match [7]:\n    case [K]:\n        print(K)",
    "semicolons": "if True: print(1,\n    2); K = 7",
    "deleted shadow of a builtin": "sum = 1\ndel sum\nK = sum([3, 4])",
    "a rebinding that raises": "K = 7\nK = int(open('no such file').read())",
    "reflection": "def seven(): return 7\ndef pick(n): return globals()[n]\nK = pick('seven')()",
    "accents": "ñ = 'é'; K = 6 + len(ñ)",
}


@pytest.mark.parametrize("case", NEEDED)
def test_what_an_answer_needs_is_kept(case):
    assert result(read_cells("def coverage(): return K", NEEDED[case])) == 7


SETUP = """
import random
import matplotlib.pyplot as plt, numpy as np, torch
from dataclasses import dataclass
from torch import nn
from rnnlab.training import fit
LENGTHS = [10, 30]
CONFIG = {"rate": 0.1, "sizes": [8, 8]}
LEVELS = torch.tensor([0.1, 0.9])
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
loss_fn = nn.MSELoss()
history = []
@dataclass
class Settings:
    width: int = 8
settings = Settings()
class Net(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.sizes = config["sizes"]
    def forward(self, x):
        return x * LEVELS
@torch.no_grad()
def predict(model, x):
    return model(x.to(device))
def coverage(n):
    history.append(n)
    model = Net(CONFIG)
    x = [y for y in LENGTHS]
    return predict(model, x), loss_fn, settings.width, plt, np, fit, random
"""
EXPERIMENTS = [
    "model = coverage(1)\nmodel.eval()\nx = y = n = model",
    "for n in LENGTHS:\n    coverage(n)",
    "results = {n: coverage(LENGTHS) for n in LENGTHS}\nresults[0] = 1",
    "print(CONFIG, f'{LEVELS}', len(history))\nplt.plot(LENGTHS, history)\nplt.show()",
    "torch.manual_seed(0)\nnp.random.seed(0)\nrandom.seed(0)\ntorch.set_num_threads(1)",
    "import torch\nimport numpy as np\nimport seaborn as sns\nsns.lineplot(LENGTHS)",
    "model = Net(CONFIG).to(device)\nfit(model, LEVELS, LENGTHS)\npredict(model, LEVELS)",
    "model = Net(CONFIG)\nopt = torch.optim.Adam(model.parameters(), lr=CONFIG['rate'])\n"
    "for i in range(9):\n    loss_fn(model(LEVELS), LEVELS).backward()\n    opt.step()",
    "def run(config):\n    config = dict(config)\n    config['rate'] = 1\n    coverage(config)\n"
    "run(CONFIG)",
    "other = {**CONFIG, 'rate': 1}\nother['rate'] = 2\nmore = LENGTHS + [100]\nmore.append(1)",
    "for key, value in CONFIG.items():\n    print(key, coverage(value), LEVELS.tolist())",
    "rows = []\nfor n in sorted(LENGTHS):\n    rows.append((LENGTHS, coverage(settings.width)))",
    "rows = []\nrows.append(CONFIG)\nrows.append(coverage(1))",
    "import pandas as pd\ntable = pd.DataFrame(index=LENGTHS)\ntable.loc[10] = coverage(10)",
    "a = np.array(LENGTHS)\na[0] = coverage(1)\nb = LEVELS * 2\nb.mul_(2)",
    "def train(*args, **options): return coverage(args)\ntrain(LENGTHS, **CONFIG)",
    "while True:\n    pass",
    "raise SystemExit\nexit()\ninput()\nassert coverage(1)",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "from grader import check\ncheck('quantiles')",
    "if __name__ == '__main__':\n    coverage(1)",
    "try:\n    coverage(LENGTHS)\nexcept KeyboardInterrupt:\n    pass",
    "LENGTHS = [1]\nfor this does not parse",
    "model = 1\ndel model",
]


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_an_experiment_leaves_the_program_as_it_was(experiment):
    submission = read_cells(SETUP, experiment)
    assert program(submission) == program(read_cells(SETUP))
    assert [note.values["ranges"] for note in submission.notes] == ["2"]


# What an answer shares with an experiment: how it is made, and how both use it.
SHARED = {
    "log": ("shared = []", "shared.append(1)"),
    "logs by name": ("shared = {'a': [], 'b': []}", "shared['a'].append(1)"),
    "default logs": ("shared = collections.defaultdict(list)", "shared['a'].append(1)"),
    "filed logs": ("shared = {}\ndef file(): shared['a'] = 1", "file()"),
    "generator": ("shared = np.random.default_rng(0)", "shared.permutation(4)"),
    "shuffling": ("shared = np.random.default_rng(0)", "shared.shuffle([1, 2])"),
    "torch's generator": ("shared = torch.Generator()", "torch.randperm(4, generator=shared)"),
    "layer": ("shared = nn.Tanh()", "shared(x)"),
    "own loss": ("class Loss(nn.Module): pass\nshared = Loss()", "shared(x, x)"),
    "logger": ("shared = logging.getLogger()", "shared.info(1)"),
    "settings": ("shared = json.loads('{}')", "shared.get('rate')"),
}
TRAININGS = [
    "model = nn.Linear(1, 1)\noptimiser = torch.optim.SGD(model.parameters())\n"
    "for epoch in range(9):\n    model(USE).backward()\n    optimiser.step()",
    "def run():\n    nn.Linear(1, 1)(x).backward()\n    USE\nrun()",
    "model = train_quantiles(x)\nprint(model(x), USE)",
    "fit(nn.Linear(1, 1), x, x, USE)",
    "while True:\n    USE",
]
IMPORTS = """
import collections, json, logging, numpy as np, torch
from torch import nn
from rnnlab.training import fit
x = torch.ones(1)
"""


@pytest.mark.parametrize("training", TRAININGS)
@pytest.mark.parametrize("case", SHARED)
def test_sharing_a_tool_with_an_answer_does_not_bring_a_training_along(case, training):
    made, use = SHARED[case]
    clean = [IMPORTS, made, f"def train_quantiles(x):\n    {use}"]
    messy = read_cells(*clean, training.replace("USE", use))
    assert messy.answers == read_cells(*clean).answers


@pytest.mark.parametrize("training", ["fit(MODEL, x, x)", "MODEL.load_state_dict(train_lstm(x))"])
def test_a_training_that_an_answer_needs_is_kept_with_all_that_may_affect_it(training):
    steps = f"MODEL = nn.Linear(1, 1)\n{training}\nMODEL.eval()"
    submission = read_cells(
        IMPORTS, "def train_lstm(x): return 1", steps, "coverage = lambda: MODEL"
    )
    assert steps in code(submission)


def test_what_a_graded_function_changes_never_brings_a_training_along():
    answer = "log, n = [], 0\ndef coverage(m):\n    global n\n    n += len(log)\n    log.append(m)"
    training = "model = nn.Linear(1, 1)\nfit(model, x, x)\ncoverage(model)"
    assert program(read_cells(IMPORTS, answer, training)) == program(read_cells(IMPORTS, answer))


def test_a_list_that_an_answer_writes_to_is_still_put_in_place():
    answer = (
        "def coverage():\n    a[-1].append(1)\n    b['k'].append(1)\n    c[0] = 1\n    return 7"
    )
    filling = "a.append([])\nb['k'] = []\nc.append(0)"
    assert result(read_cells("a, b, c = [], {}, []", answer, filling)) == 7


def test_only_the_needed_part_of_a_sweep_is_kept():
    sweep = "for K in (5, 7):\n    score = coverage(\n    )\n    print(score)"
    submission = read_cells("def coverage(): return K", sweep)
    assert result(submission) == 7
    assert "score" not in code(submission)


def test_a_model_trained_at_the_top_level_keeps_its_training():
    training = """
        import torch
        MODEL = torch.nn.Linear(1, 1)
        optimiser = torch.optim.SGD(MODEL.parameters(), lr=0.1)
        for step in range(9):
            optimiser.zero_grad()
            loss = MODEL(torch.ones(1)).square().mean()
            loss.backward()
            optimiser.step()
            print(step)
        def coverage(): return MODEL
    """
    assert code(read({"a.py": training})) == dedent(training).strip().replace("print(step)", "pass")


@pytest.mark.parametrize("making", ["os.makedirs('runs')", "pathlib.Path('runs').mkdir()"])
def test_a_folder_is_made_only_for_an_answer_that_saves(making):
    setup = f"import os, pathlib, torch\n{making}"
    assert making in code(read_cells(setup, "def coverage(): torch.save(1, 'runs/best.pt')"))
    assert making not in code(read_cells(setup, ANSWER))


def test_torch_defaults_are_kept():
    setting = "import torch as t\nt.set_default_dtype(t.float64)"
    assert code(read_cells(ANSWER, setting)).endswith(setting)


def test_each_name_has_only_its_own_dependencies():
    submission = read_cells("A = 1 / 0\ndef pinball_loss(): return A", ANSWER)
    assert code(submission) == ANSWER.strip()


def test_an_unused_import_inside_an_answer_is_dropped_without_moving_lines():
    answer = "def coverage():\n    import seaborn, math\n    from x import (a,\n b)\n"
    submission = read_cells(answer + "    return math.floor(7.5)")
    assert result(submission) == 7
    assert code(submission).splitlines()[4] == "    return math.floor(7.5)"


@pytest.mark.parametrize(
    "definition",
    [
        "def coverage(): return 1\n" + ANSWER,
        STUB + "coverage = lambda: 7",
        STUB + "def mine(): return 7\ncoverage = mine",
        "class C:\n    def __call__(self): return 7\ncoverage = C()",
        "class C:\n    @staticmethod\n    def f(): return 7\ncoverage = C.f",
        "from functools import partial\ndef coverage(n): return n\ncoverage = partial(coverage, 7)",
        "def plus(f): return lambda: f() + 1\ndef coverage(): return 6\ncoverage = plus(coverage)",
        "def plus(f): return lambda: f() + 1\n@plus\ndef coverage(): return 6",
        "import functools\n@functools.lru_cache(maxsize=1)\n" + ANSWER,
        "if True:\n    try:\n        def coverage(): return 7\n    finally:\n        pass",
        "def coverage(): return ( 1\n" + ANSWER,
    ],
)
def test_the_last_definition_wins_whatever_its_form(definition):
    assert result(read_cells(definition)) == 7


@pytest.mark.parametrize(
    "rebinding",
    [
        "coverage = coverage()",
        "coverage = 0.8",
        "coverage = None",
        "import numpy as np\ncoverage = np.mean([coverage()])",
        "import numpy as np\ncoverage = np.nan",
        "def report(f): return 1, f()\nK, coverage = report(coverage)",
        "for coverage in (1, 2): K = 2",
        "del coverage",
    ],
)
def test_rebinding_an_answer_to_a_result_is_ignored_with_a_note(rebinding):
    submission = read_cells("K = 1\ndef coverage(): return K and 7", rebinding)
    assert result(submission) == 7
    assert [note.key for note in submission.answers["quantiles"].notes] == ["intake.ignored"]


@pytest.mark.parametrize(
    "cell",
    [
        STUB + "QUANTILES_CONCLUSION = None",
        "def coverage(): pass",
        "def coverage(): ...",
        "def coverage(): raise NotImplementedError('to do')",
        STUB + "coverage = coverage()",
        "coverage = 0.8",
        "import coverage",
        "print(coverage)",
    ],
)
def test_no_attempt(cell):
    assert read_cells(cell).answers == {}


def test_code_under_a_leftover_raise_is_an_attempt():
    assert code(read_cells(STUB + "    return 7")).endswith("return 7")


def test_a_conclusion_alone_is_an_attempt():
    submission = read_cells(STUB, "QUANTILES_CONCLUSION = None", "QUANTILES_CONCLUSION: str = 'B'")
    assert list(submission.answers["quantiles"].programs) == ["QUANTILES_CONCLUSION"]


def test_a_stub_below_the_solution_is_pointed_out():
    (note,) = read_cells(ANSWER, STUB).notes
    assert note.text("en").startswith("a.ipynb, cell 2, line 1: an empty coverage replaces")


def test_the_note_gives_cells_as_ranges():
    prose = {"cell_type": "markdown", "source": "text"}
    (note,) = read_cells("f()", ANSWER, "f()", prose, "f()", "import os", "f(").notes
    assert "cells 1, 3–5, 7, was" in note.text("en")
