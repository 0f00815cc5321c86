"""This course's exercises, registered like anyone else's: see `pyproject.toml`.

Each has a folder, with its checks, messages and hints. They share `data`, `network` and `slips`,
and the `probes` that run beside a learner's model.
"""

from grader import Course, Exercise

COURSE = Course(
    __name__,
    [
        Exercise("gru", ["make_windows"], ["train_forecaster"], "GRU_CONCLUSION", default=True),
        Exercise(
            "memory", ["make_sign_batch"], ["train_memory"], "MEMORY_CONCLUSION", default=True
        ),
        Exercise(
            "forget-bias",
            ["set_forget_bias"],
            ["train_lstm"],
            "FORGET_BIAS_CONCLUSION",
            default=True,
        ),
        Exercise(
            "quantiles",
            ["pinball_loss", "coverage"],
            ["train_quantiles"],
            "QUANTILES_CONCLUSION",
            default=True,
        ),
        Exercise("by-hand", ["one_gru_step", "unroll_any_step"]),
        Exercise("backtest", ["backtest_from_origins", "paired_mae_gain"]),
        Exercise("day-ahead", trainers=["train_town_forecaster"]),
    ],
    imports=("torch", "numpy", "rnnlab", "matplotlib", "tqdm", "IPython"),
    preload=(
        *(f"rnnlab.{name}" for name in ("forecasting", "models", "training", "windows")),
        *(f"{__name__}.probes.{name}" for name in ("training", "warm_up", "wiring")),
    ),
    diagnose=f"{__name__}.slips:diagnose",
)
