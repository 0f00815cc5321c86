"""Which of the cells that a kernel has run are still in the notebook.

IPython remembers the text of every run. Most front ends also say which cell each came from, and
JupyterLab which cells were deleted, but only as it happens: so `import grader` starts to listen.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

RESET = re.compile(r"^%reset( +-[fs]+)* *$", re.MULTILINE)


@dataclass(frozen=True)
class Run:
    number: int  # the n of In [n]
    text: str
    cell_id: str | None  # without one, an edited cell looks like a new one


class History:
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.ids: dict[int, str | None] = {}  # by the number of each run
        self.gone: set[int] = set()
        self._record(len(self._texts) - 1)
        shell.events.register("pre_run_cell", self._before_cell)

    def current(self) -> list[Run]:
        """The last run of each cell since any `%reset`, oldest first."""
        runs = [Run(n, text, self.ids.get(n)) for n, text in enumerate(self._texts) if text.strip()]
        start = max((run.number for run in runs if RESET.search(run.text)), default=0)
        # A cell from before the import is known by its text, once it has been run again.
        known = {run.text for run in runs if run.cell_id}
        return [
            run
            for run in runs
            if run.number >= start
            and run.number not in self.gone
            and (run.cell_id or run.text not in known)
        ]

    @property
    def _texts(self) -> list[str]:
        return self.shell.history_manager.input_hist_raw

    def _before_cell(self, info: Any) -> None:
        if info.store_history:  # magics such as %%capture run their body as a cell within a cell
            self._record(len(self._texts))

    def _record(self, number: int) -> None:
        # IPython's own `info.cell_id` is missing from Colab's version.
        request = self.shell.get_parent() if hasattr(self.shell, "get_parent") else {}
        sent = request.get("metadata") or {}
        cell_id = sent.get("cellId") or sent.get("colab", {}).get("cell_id")
        replaced = {cell_id, *sent.get("deletedCells", ())} - {None}
        self.gone |= {n for n, id in self.ids.items() if id in replaced and n < number}
        self.ids[number] = cell_id


@cache
def history_of(shell: Any) -> History:
    return History(shell)
