"""Run a notebook in all its languages at once, so that each model is trained once."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sitegen.execution.kernel import WHY_TWICE, CellFailed, Step
from sitegen.execution.kernel.shell import Shell
from sitegen.execution.kernel.state import course_globals, fingerprints, generators
from sitegen.execution.kernel.syntax import behaviour, binds, inputs
from sitegen.execution.kernel.values import quotable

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
            outputs = self.run_in_each(step)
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

    def run_in_each(self, step: Step) -> dict[str, list[Any]]:
        """The objects are shared, so the later runs must leave them as the first one did."""
        outputs = {}
        unused = generators()
        for language, code in step.code.items():
            with self.layer(self.spoken[language]):
                outputs[language] = self.execute(language, code)
            if language == self.original:
                self.refuse_changes(step, "draws random numbers from", unused, generators())
                after_one_run = self.shared_state()
        self.refuse_changes(step, "keeps changing", after_one_run, self.shared_state())
        # A name that the cell set anew has no shared value now, and none may be left to read.
        for name in self.shared_names().keys() & set().union(*self.spoken.values()):
            outdated = self.shell.user_ns.pop(name)
            for layer in self.spoken.values():
                layer.setdefault(name, outdated)
        return outputs

    def shared_names(self) -> Names:
        """Without IPython's own, such as `In` and `Out`."""
        namespace, its_own = self.shell.user_ns, self.shell.user_ns_hidden
        return {k: v for k, v in namespace.items() if k not in its_own and not k.startswith("__")}

    def shared_state(self) -> dict[str, int]:
        return fingerprints(self.shared_names() | course_globals())

    def refuse_changes(self, step: Step, deed: str, before: Names, after: Names) -> None:
        if changed := [name for name in before if before[name] != after.get(name)]:
            problem = f"It {deed} {', '.join(changed)}. {WHY_TWICE}\n{self.translated_names()}"
            raise CellFailed(self.original, step.code[self.original], problem)

    def translated_names(self) -> str:
        names = (name for name in self.spoken[self.original] if name[0] != "_")
        return f"Names set by translated cells: {', '.join(names) or 'none'}."

    def execute(self, language: str, code: str) -> list[Any]:
        outputs, error = self.shell.execute(code)
        if any(f"name {name!r} is not defined" in error for name in self.spoken[language]):
            error += f"Pass it to the function that reads it. {self.translated_names()}"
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
