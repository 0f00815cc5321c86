"""Run a notebook in all its languages at once, so that each model is trained once."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sitegen.kernel import CellFailed, Step
from sitegen.kernel.shell import Shell
from sitegen.kernel.syntax import behaviour, binds, inputs
from sitegen.kernel.values import quotable

Names = dict[str, Any]


class Session:
    """One namespace, with a layer on top for each language and another for the hidden cells."""

    def __init__(self, languages: list[str], profile: str) -> None:
        self.shell = Shell.instance(ipython_dir=profile)
        self.original = languages[0]
        self.spoken: dict[str, Names] = {language: {} for language in languages}
        self.hidden: Names = {}
        self.quoted: dict[str, Names] = {language: {} for language in languages}

    def run(self, step: Step) -> dict[str, Any]:
        """For each language: the outputs, and the changes to the values that prose may quote."""
        code = step.code[self.original]
        if step.hidden:
            with self.layer(self.spoken[self.original]), self.layer(self.hidden):
                self.execute(self.original, code)
            outputs: dict[str, list[Any]] = {language: [] for language in self.spoken}
        elif self.speaks(step):
            outputs = {language: self.show(language, text) for language, text in step.code.items()}
        else:
            for name in binds(code):
                for layer in self.spoken.values():
                    layer.pop(name, None)
            outputs = dict.fromkeys(self.spoken, self.execute(self.original, code))
        if not step.hidden:
            for name in binds(code):
                self.hidden.pop(name, None)
        return {
            language: {"outputs": shown, "values": self.changed_values(language)}
            for language, shown in outputs.items()
        }

    def speaks(self, step: Step) -> bool:
        """Do the cell's strings differ, or does it read something made by one whose strings did?"""
        differs = len({behaviour(code) for code in step.code.values()}) > 1
        reads = inputs(step.code[self.original])
        return differs or any(reads & layer.keys() for layer in self.spoken.values())

    def show(self, language: str, code: str) -> list[Any]:
        before = _random_state()
        with self.layer(self.spoken[language]):
            outputs = self.execute(language, code)
        if before and before != _random_state():
            raise CellFailed(
                language,
                code,
                "It draws random numbers, yet it runs once for each language, because it has "
                "translated strings or reads a name set by a cell that has. Train in one cell "
                f"and display in another. Translated names: {', '.join(self.spoken[language])}",
            )
        return outputs

    def execute(self, language: str, code: str) -> list[Any]:
        outputs, error = self.shell.execute(code)
        if error:
            raise CellFailed(language, code, error)
        return outputs

    @contextmanager
    def layer(self, names: Names) -> Iterator[None]:
        """Lay `names` over the namespace. What is bound meanwhile goes into `names` alone."""
        namespace = self.shell.user_ns
        below = dict(namespace)
        namespace.update(names)
        start = dict(namespace)
        yield
        names.update({k: v for k, v in namespace.items() if k not in start or start[k] is not v})
        namespace.clear()
        namespace.update(below)

    def changed_values(self, language: str) -> Names:
        names = self.shell.user_ns | self.spoken[language] | self.hidden
        now = {name: quotable(value) for name, value in names.items() if name[0] != "_"}
        before, self.quoted[language] = self.quoted[language], now
        return {name: value for name, value in now.items() if value != before.get(name)}


def _random_state() -> bytes:
    torch = sys.modules.get("torch")
    return torch.get_rng_state().numpy().tobytes() if torch else b""
