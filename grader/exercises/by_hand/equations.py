"""PyTorch's GRU in NumPy, the ways in which it is commonly miswritten, and its gradients."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

SLIPS = (
    "sides_swapped",
    "rows_swapped",
    "no_b_ih",
    "no_b_hh",
    "gates_use_tanh",
    "gates_not_squashed",
    "candidate_uses_sigmoid",
    "candidate_not_squashed",
    "no_reset",
    "reset_before_weights",
    "bias_outside_reset",
    "reset_on_input_too",
)


def sigmoid(values: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(values / 2)) / 2


def step(arguments: Sequence[np.ndarray], slips: Collection[str] = ()) -> np.ndarray:
    def written(right: Callable[..., np.ndarray], **wrong: Callable[..., np.ndarray]) -> Callable:
        return next((wrong[slip] for slip in slips if slip in wrong), right)

    x, h, w_ih, w_hh, b_ih, b_hh = arguments
    b_ih, b_hh = b_ih * ("no_b_ih" not in slips), b_hh * ("no_b_hh" not in slips)
    x_r, x_z, x_n = np.split(x @ w_ih.T + b_ih, 3, axis=1)
    h_r, h_z, h_n = np.split(h @ w_hh.T + b_hh, 3, axis=1)
    w_hn, b_hn = np.split(w_hh, 3)[2], np.split(b_hh, 3)[2]

    gate = written(sigmoid, gates_use_tanh=np.tanh, gates_not_squashed=np.array)
    r, z = gate(x_r + h_r), gate(x_z + h_z)
    if "rows_swapped" in slips:
        r, z = z, r
    inside = written(
        lambda: x_n + r * h_n,
        no_reset=lambda: x_n + h_n,
        reset_before_weights=lambda: x_n + (r * h) @ w_hn.T + b_hn,
        bias_outside_reset=lambda: x_n + r * (h_n - b_hn) + b_hn,
        reset_on_input_too=lambda: r * (x_n + h_n),
    )
    n = written(np.tanh, candidate_uses_sigmoid=sigmoid, candidate_not_squashed=np.array)(inside())
    return z * n + (1 - z) * h if "sides_swapped" in slips else z * h + (1 - z) * n


def unrolled(arguments: Sequence[np.ndarray]) -> np.ndarray:
    x, h, *weights = arguments
    states = [h := step([x_t, h, *weights]) for x_t in x.swapaxes(0, 1)]
    return np.stack(states, axis=1)


def gradients(
    function: Callable[..., np.ndarray], arguments: Sequence[np.ndarray], mix: np.ndarray
) -> list[np.ndarray]:
    """Of the result weighed by `mix`, with respect to each argument, by finite differences."""
    nudge, start = 1e-7, function(arguments)
    found = [np.zeros_like(argument) for argument in arguments]
    for which, gradient in enumerate(found):
        for index in np.ndindex(gradient.shape):
            nudged = [argument.copy() for argument in arguments]
            nudged[which][index] += nudge
            gradient[index] = np.sum(mix * (function(nudged) - start)) / nudge
    return found
