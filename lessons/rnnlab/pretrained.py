"""Lesson 9's network: trained once on simulated towns, then used or fine-tuned on a real one.

`python -m rnnlab.pretrained` trains the weights that the package ships, in about six minutes.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from rnnlab.dayahead import DayAhead
from rnnlab.departures import FEWEST_DAYS, Departures
from rnnlab.series import DAY
from rnnlab.towns import Town, simulate
from rnnlab.training import fit

WEIGHTS = Path(__file__).with_suffix(".npz")
HIDDEN = 64
DAYS_A_TOWN = 12
BATCH = 16
HALF_LIFE = 45  # days, of a day's extra chance to be drawn for fine-tuning


def examples(towns: Iterable[Town], rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Inputs and targets for a few days of each town. Some towns report before the day is over."""
    rows = []
    for town in towns:
        days = rng.choice(np.arange(FEWEST_DAYS, len(town)), DAYS_A_TOWN, replace=False)
        rows.append(Departures(town, days, unseen=int(rng.integers(DAY)) * (rng.random() < 0.12)))
    return torch.cat([row.x for row in rows]), torch.cat([row.y for row in rows])


def pretrain(x: Tensor, y: Tensor, epochs: int, batch_size: int = 64) -> DayAhead:
    network = DayAhead(x.shape[-1], HIDDEN)
    fit(network, x, y, nn.functional.l1_loss, epochs, 1e-2, batch_size, decay=True)
    return network


def fine_tune(network: DayAhead, x: Tensor, y: Tensor, updates: int) -> DayAhead:
    """A copy of `network`, trained a little more on days in time order, and most on the latest.

    Columns of `x` that the network has never read start with weights of zero.
    """
    weights = network.state_dict()
    extra = x.shape[-1] - network.recurrent.input_size
    weights["recurrent.weight_ih_l0"] = nn.functional.pad(
        weights["recurrent.weight_ih_l0"], (0, extra)
    )
    tuned = _holding(weights)
    chances = 0.15 + 0.5 ** (torch.arange(len(x)).flip(0) / HALF_LIFE)
    drawn = torch.multinomial(chances, updates * BATCH, replacement=True)
    fit(tuned, x[drawn], y[drawn], nn.functional.l1_loss, 1, 2e-3, BATCH, decay=True)
    return tuned


def load() -> DayAhead:
    """The network that the package ships. It has never seen a real series."""
    with np.load(WEIGHTS) as arrays:
        return _holding({name: torch.tensor(array) for name, array in arrays.items()})


def _holding(weights: dict[str, Tensor]) -> DayAhead:
    hidden = weights["head.weight"].shape[1]
    network = DayAhead(weights["recurrent.weight_ih_l0"].shape[1], hidden)
    network.load_state_dict(weights)
    return network


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    x, y = examples((simulate(rng) for _ in range(30_000)), rng)
    network = pretrain(x, y, epochs=10, batch_size=128)
    np.savez(WEIGHTS, **{name: value.numpy() for name, value in network.state_dict().items()})
    print(f"Wrote {WEIGHTS}")


if __name__ == "__main__":
    main()
