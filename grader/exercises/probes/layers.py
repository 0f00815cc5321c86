"""Watches, and can alter, every call to a recurrent layer or cell."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pad_packed_sequence

KINDS: dict[Any, str] = {
    nn.RNN: "rnn",
    nn.RNNCell: "rnn",
    nn.LSTM: "lstm",
    nn.LSTMCell: "lstm",
    nn.GRU: "gru",
    nn.GRUCell: "gru",
}


@dataclass
class Call:
    layer: Any
    kind: str
    input: Any
    output: Any

    @property
    def is_cell(self) -> bool:
        return isinstance(self.layer, nn.RNNCellBase)

    @property
    def sequence(self) -> Tensor:
        """The input as the layer understood it: (batch, steps, features)."""
        if isinstance(self.input, PackedSequence):
            return pad_packed_sequence(self.input, batch_first=True)[0]
        if self.is_cell:
            return self.input.reshape(-1, 1, self.input.shape[-1])
        if self.input.dim() == 2:
            return self.input[None]
        return self.input if self.layer.batch_first else self.input.transpose(0, 1)


@contextmanager
def watching(on_call: Callable[[Call], object]) -> Iterator[None]:
    """Inside the block, `on_call` sees each call and may replace its `output`."""
    originals = {layer_class: layer_class.forward for layer_class in KINDS}

    def watched(layer_class: Any) -> Callable[..., Any]:
        def forward(layer: Any, input: Any, *args: Any, **kwargs: Any) -> Any:
            output = originals[layer_class](layer, input, *args, **kwargs)
            call = Call(layer, KINDS[layer_class], input, output)
            on_call(call)
            return call.output

        return forward

    for layer_class in KINDS:
        layer_class.forward = watched(layer_class)
    try:
        yield
    finally:
        for layer_class, forward in originals.items():
            layer_class.forward = forward
