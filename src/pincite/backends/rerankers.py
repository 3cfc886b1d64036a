"""The cross-encoder that the settings name, if any."""

from collections.abc import Sequence
from typing import Protocol

from pincite.backends.downloads import model_folder
from pincite.model.settings import Settings


class Reranker(Protocol):
    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """Higher is better, on any scale."""


def load_reranker(settings: Settings) -> Reranker | None:
    if not settings.reranker:
        return None
    from pincite.backends.neural import CrossEncoder

    return CrossEncoder(settings.reranker, model_folder(settings))
