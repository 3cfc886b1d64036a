"""What runs the reader's layers: ONNX Runtime on the CPU, or torch on a GPU."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from pincite.backends.reader.shape import STAGES
from pincite.model.errors import missing_extra

States = NDArray[np.float32]  # tokens × width
MOST_THREADS = min(4, os.cpu_count() or 1)


class Engine(Protocol):
    def run(self, stage: int, texts: Sequence[States]) -> list[States]: ...


def onnx_session(graph: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # its own threads spin while they wait
    options.enable_mem_pattern = False
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # written fused
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class OnnxEngine:
    """One text a call: activations are rounded by their range, so in a batch one text would sway another's score."""

    def __init__(self, folder: Path) -> None:
        self._threads = ThreadPoolExecutor(MOST_THREADS, "reader")
        self._sessions = [onnx_session(folder / f"stage{stage}.onnx") for stage in range(len(STAGES))]

    def run(self, stage: int, texts: Sequence[States]) -> list[States]:
        session = self._sessions[stage]
        return list(self._threads.map(lambda states: session.run(None, {"states": states[None]})[0][0], texts))


class TorchEngine:
    def __init__(self, folder: Path) -> None:
        try:
            import torch
        except ImportError as error:
            raise missing_extra("neural", "The reader on torch") from error
        from safetensors.torch import load_file

        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self._weights = {
            name: own.float() for name, own in load_file(folder / "layers.safetensors", self.device).items()
        }
        self._lock = threading.Lock()

    def run(self, stage: int, texts: Sequence[States]) -> list[States]:
        import torch

        from pincite.backends.reader.torch_layers import run_layers

        def linear(name: str, values: Any) -> Any:
            return torch.nn.functional.linear(values, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

        if not texts:
            return []
        with self._lock, torch.inference_mode():
            padded = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(own) for own in texts], batch_first=True)
            mask = torch.arange(padded.shape[1]) < torch.tensor([len(own) for own in texts])[:, None]
            states = run_layers(STAGES[stage], padded.to(self.device), mask.to(self.device), self._weights, linear)
        return [after[: len(before)] for before, after in zip(texts, states.cpu().numpy(), strict=True)]
