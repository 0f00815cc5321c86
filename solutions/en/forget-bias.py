# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 3. An open gate

# %%
import torch
from torch import Tensor, nn

torch.set_num_threads(1)

# %% tags=["solution"]
from rnnlab.models import Forecaster
from rnnlab.training import fit


# %% tags=["answer"]
def set_forget_bias(lstm: nn.LSTM, value: float) -> None:
    """Set."""
    forget = slice(lstm.hidden_size, 2 * lstm.hidden_size)
    with torch.no_grad():
        lstm.bias_ih_l0[forget] = value / 2
        lstm.bias_hh_l0[forget] = value / 2


# %% tags=["answer"]
def train_lstm(x: Tensor, y: Tensor, forget_bias: float) -> nn.Module:
    """Train."""
    model = Forecaster("lstm", inputs=x.shape[-1])
    set_forget_bias(model.recurrent, forget_bias)
    fit(model, x, y)
    return model


# %% tags=["answer"]
FORGET_BIAS_CONCLUSION = "d"
