# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 2. Memory

# %%
import torch
from torch import Tensor, nn

torch.set_num_threads(1)

# %% tags=["solution"]
from rnnlab.models import Forecaster


# %% tags=["answer"]
def make_sign_batch(n: int, length: int) -> tuple[Tensor, Tensor]:
    """Batch."""
    y = 2.0 * torch.randint(2, (n,)) - 1
    x = torch.randn(n, length, 1)
    x[:, 0, 0] = y
    return x, y


# %% tags=["solution"]
def open_forget_gate(lstm: nn.LSTM, bias: float) -> None:
    forget = slice(lstm.hidden_size, 2 * lstm.hidden_size)
    with torch.no_grad():
        lstm.bias_ih_l0[forget] = bias / 2
        lstm.bias_hh_l0[forget] = bias / 2


# %% tags=["solution"]
def learn_sign(model: nn.Module, length: int, max_steps: int) -> list[float]:
    """Train until ten batches in a row average 98%. Returns each batch's accuracy."""
    optimiser = torch.optim.Adam(model.parameters(), lr=1e-3)
    accuracy = []
    while len(accuracy) < max_steps and sum(accuracy[-10:]) / 10 < 0.98:
        x, y = make_sign_batch(64, length)
        margin = y * model(x)  # positive where the sign is right
        optimiser.zero_grad()
        nn.functional.softplus(-margin).mean().backward()  # the logistic loss
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        accuracy.append((margin > 0).float().mean().item())
    return accuracy


# %% tags=["answer"]
def train_memory(kind: str, length: int) -> nn.Module:
    """Train."""
    model = Forecaster(kind, inputs=1)
    if kind == "lstm":
        open_forget_gate(model.recurrent, 5.0)
    learn_sign(model, length, max_steps=1500)
    return model


# %% tags=["answer"]
MEMORY_CONCLUSION = "b"
