"""The course's network: one recurrent layer, then a linear head."""

from torch import Tensor, nn

LAYERS = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": nn.GRU}


class Forecaster(nn.Module):
    """Reads (batch, steps, inputs). Returns (batch,) for one output, else (batch, outputs)."""

    def __init__(self, kind: str, inputs: int = 5, hidden: int = 32, outputs: int = 1) -> None:
        super().__init__()
        self.recurrent = LAYERS[kind](inputs, hidden, batch_first=True)
        self.head = nn.Linear(hidden, outputs)

    def forward(self, x: Tensor) -> Tensor:
        states, _ = self.recurrent(x)  # (batch, steps, hidden)
        return self.head(states[:, -1]).squeeze(-1)
