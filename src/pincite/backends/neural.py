"""Transformer models on torch, from the `neural` extra. They use a GPU where there is one."""

import hashlib
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pincite.backends.static_table import DIMENSIONS, principal_axes
from pincite.model.errors import SetupError, missing_extra

_BATCH, _LONGEST = 16, 256


class _Model:
    """Loads on first use, so that a worker loads after its fork."""

    def __init__(self, source: str, cache: Path, loader: str) -> None:
        self._source, self._cache, self._loader = source, cache, loader
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None

    def parts(self) -> tuple[Any, Any]:
        with self._lock:
            self._loaded = self._loaded or self._load()
            return self._loaded

    def run(self, texts: Sequence[str], question: str | None = None) -> Iterator[tuple[list[int], Any, Any]]:
        """Batches of like length, each as its positions in `texts`, the model's input and its output."""
        tokenizer, model = self.parts()
        import torch

        order = sorted(range(len(texts)), key=lambda position: len(texts[position]))
        for first in range(0, len(order), _BATCH):
            positions = order[first : first + _BATCH]
            batch = [texts[position] for position in positions]
            sides = [batch] if question is None else [[question] * len(batch), batch]
            with self._lock, torch.inference_mode():
                inputs = tokenizer(*sides, padding=True, truncation=True, max_length=_LONGEST, return_tensors="pt")
                output = model(**inputs.to(model.device))
            yield positions, inputs, output

    def _load(self) -> tuple[Any, Any]:
        try:
            import torch
            import transformers
        except ImportError as error:
            raise missing_extra("neural", "Neural ranking") from error
        transformers.logging.set_verbosity_error()
        for offline in (True, False):  # a model that is on disk causes no call to the hub
            options = {"cache_dir": self._cache / "hub", "local_files_only": offline}
            try:
                tokenizer = transformers.AutoTokenizer.from_pretrained(self._source, **options)
                model, loading = getattr(transformers, self._loader).from_pretrained(
                    self._source, use_safetensors=True, output_loading_info=True, **options
                )
                self._refuse_gaps(loading["missing_keys"])
                return tokenizer, model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
            except (OSError, ValueError) as error:
                cause = str(error).partition("\n")[0]
        remedy = "Check its name, or name a folder that holds it."
        raise SetupError("model_unavailable", f"The model {self._source} cannot be loaded: {cause}", remedy)

    def _refuse_gaps(self, missing: Iterable[str]) -> None:
        """transformers fills missing weights at random, with only a warning. An embedder does not use its pooler."""
        if needed := sorted(name for name in missing if not (self._loader == "AutoModel" and "pooler." in name)):
            message = (
                f"The model {self._source} has no weights for {', '.join(needed[:3])}, so it would rank at random."
            )
            raise SetupError("model_damaged", message, "Name a complete model; a reranker must be a cross-encoder.")


class NeuralEmbedder:
    def __init__(self, source: str, cache: Path) -> None:
        self.name = f"neural1-{hashlib.sha256(source.encode()).hexdigest()[:12]}"
        self._model = _Model(source, cache, "AutoModel")
        self._axes: NDArray[np.float32] | None = None

    def knows(self, word: str) -> bool:
        return len(self._model.parts()[0].tokenize(word)) == 1

    def fit(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.zeros(0, np.float32)

    def embed(self, texts: Sequence[str], fitted: NDArray[np.float32]) -> NDArray[np.float32]:
        if self._axes is None:
            # The model's own table gives axes that are the same for every document and machine.
            table = self._model.parts()[1].get_input_embeddings().weight.detach()
            self._axes = principal_axes(table[:: max(1, len(table) // 30_000)].float().cpu().numpy())
        vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
        for positions, inputs, output in self._model.run(texts):
            mask = inputs["attention_mask"].unsqueeze(-1)
            vectors[positions] = (output.last_hidden_state * mask).sum(1).float().cpu().numpy() @ self._axes
        vectors[[not any(map(str.isalpha, text)) for text in texts]] = 0
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return vectors


class CrossEncoder:
    def __init__(self, source: str, cache: Path) -> None:
        self._model = _Model(source, cache, "AutoModelForSequenceClassification")

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        scores = np.zeros(len(passages))
        for positions, _, output in self._model.run(passages, question):
            scores[positions] = output.logits[:, -1].float().cpu().numpy()
        return list(scores.tolist())
