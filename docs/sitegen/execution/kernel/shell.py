"""IPython, recording what Jupyter would show under each cell."""

import io
import traceback
from contextlib import redirect_stdout
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from sitegen.execution.kernel import EXPLORER
from sitegen.execution.kernel.pictures import bundle
from sitegen.execution.kernel.values import every_frame


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        Shell.instance().record(data)


class _LastValue(DisplayHook):
    def __call__(self, result: Any = None) -> None:
        if result is not None and not self.quiet():
            Shell.instance().record(self.compute_format_data(result)[0])


class Shell(InteractiveShell):
    def __init__(self, ipython_dir: str) -> None:
        super().__init__(
            ipython_dir=ipython_dir,
            config=Config(HistoryManager={"enabled": False}),
            displayhook_class=_LastValue,
            display_pub_class=_Publisher,
        )
        self.outputs: list[dict[str, Any]] = []
        self.printed = io.StringIO()
        formatters: Any = self.display_formatter
        formatters.mimebundle_formatter.for_type(
            "rnnlab.explore.Explorer", lambda explorer: {EXPLORER: every_frame(explorer)}
        )
        plt.switch_backend("agg")
        plt.rcParams["svg.hashsalt"] = "rnnlab"  # The same figure, the same bytes.
        plt.show = lambda *_, **__: self.record_figures()

    def execute(self, code: str) -> tuple[list[dict[str, Any]], str]:
        """A cell's outputs, in nbformat's terms, and its traceback if it failed."""
        self.outputs, self.failure = [], ""
        with redirect_stdout(self.printed):
            self.run_cell(code, store_history=True)
            # Drawing can fail too, so it happens where IPython will catch it.
            self.run_cell("get_ipython().record_figures()", silent=True)
        self.record_printed()
        return self.outputs, self.failure

    def showtraceback(self, *_: Any, **__: Any) -> None:
        self.failure = self.failure or traceback.format_exc()

    showsyntaxerror = show_usage_error = showtraceback

    def record(self, data: dict[str, Any]) -> None:
        self.record_printed()
        self.outputs.append({"output_type": "display_data", "data": data, "metadata": {}})

    def record_printed(self) -> None:
        if text := self.printed.getvalue():
            self.outputs.append({"output_type": "stream", "name": "stdout", "text": text})
            self.printed.seek(0)
            self.printed.truncate()

    def record_figures(self) -> None:
        for number in plt.get_fignums():
            self.record(bundle(plt.figure(number)))
        plt.close("all")
