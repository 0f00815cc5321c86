"""Hints and interrupts in a real kernel."""

import pytest
from jupyter_client.manager import start_new_kernel

ENDLESS = "def train_quantiles(x, y, quantiles):\n    while True: pass"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    manager, client = start_new_kernel(cwd=tmp_path_factory.mktemp("kernel"))

    def cell(code, interrupt_at=None):
        said = []

        def hear(message):
            content = message["content"]
            said.extend([*content.get("traceback", []), *content.get("data", {}).values()])
            said.append(content.get("text", ""))
            if interrupt_at and interrupt_at in str(content.get("data")):
                manager.interrupt_kernel()

        client.execute_interactive(code, output_hook=hear, timeout=120, allow_stdin=False)
        return [text for text in said if text]

    yield cell
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_the_reports_own_words_give_hints_one_at_a_time(run):
    run("def coverage(low, high, target): return 2")
    report = run("from grader import check; check('quantiles', lang='en')")[-1]
    command = report.rpartition("in a cell: ")[2]
    assert "Hint 1 of 4" in run(command)[0]
    second = run(command)[0]
    assert "Hint 2 of 4" in second
    assert "Hint 3" not in second
    assert "Pista 4 de 4" in run("hint('quantiles', 9, lang='es')")[0]


def test_the_command_does_not_wait_for_a_key_in_a_cell(run):
    said = "".join(run("import sys\n!{sys.executable} -m grader hint memory --lang en"))
    assert "Hint 1 of" in said
    assert "Hint 2 of" not in said
    assert "grader hint memory 2" in said


def test_an_interrupt_and_a_wrong_name_end_with_one_line(run):
    run(ENDLESS)
    said = run("from grader import check; check('quantiles', lang='en')", interrupt_at="Training")
    assert said[-1] == "Stopped before the end."
    assert run("check('lstm', lang='en')")[-1].startswith('There is no exercise called "lstm"')
    run("def train_quantiles(x, y, quantiles): return 0")
    assert "It returned int" in run("check('quantiles', lang='en')")[-1]
