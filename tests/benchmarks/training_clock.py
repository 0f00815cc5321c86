"""Imported by a notebook under benchmark: logs the CPU time of each cell that trains."""

import os
import time
from pathlib import Path

from IPython import get_ipython
from torch.optim.optimizer import register_optimizer_step_post_hook

cell = {"start": 0.0, "trained": False}


def log_cell(_):
    if cell["trained"]:
        with Path(os.environ["TRAINING_LOG"]).open("a", encoding="utf-8") as log:
            print(time.process_time() - cell["start"], file=log)


register_optimizer_step_post_hook(lambda *_: cell.update(trained=True))
events = get_ipython().events
events.register("pre_run_cell", lambda _: cell.update(start=time.process_time(), trained=False))
events.register("post_run_cell", log_cell)
