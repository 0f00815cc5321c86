"""Imported once, before any worker is forked: PyTorch prepares an LSTM's kernels on first use."""

import torch
from torch import nn

nn.LSTM(5, 32, batch_first=True)(torch.zeros(64, 48, 5))[0].sum().backward()
