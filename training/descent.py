"""Gradient descent with checkpoints."""

from collections.abc import Callable, Mapping
from pathlib import Path

import torch
from torch import Tensor, nn

_CHECKPOINT_STEPS = 25


def descend(
    network: nn.Module, rates: Mapping[Tensor, float], steps: int, learn: Callable[[int], Tensor], checkpoint: Path
) -> None:
    """`learn` leaves gradients, and returns the losses. A run that was stopped goes on from its last checkpoint."""
    optimiser = torch.optim.AdamW([{"params": [own], "lr": rate} for own, rate in rates.items()], weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda at: min((at + 1) / 20, 1, 1.52 - 1.5 * at / max(1, steps))
    )
    parts, first = (network, optimiser, schedule), 0
    if checkpoint.exists():
        first, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    losses = []
    for step in range(first, steps):
        network.zero_grad()
        losses.append(learn(step))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == steps:
            torch.save([step + 1, *(part.state_dict() for part in parts)], checkpoint)
            mean = torch.stack(losses).mean(0).numpy().round(3)
            print(f"{checkpoint.stem}: step {step + 1} of {steps}, loss {mean}", flush=True)
            losses.clear()
