"""Let a cross-encoder reorder the best passages."""

from dataclasses import replace

import numpy as np

from pincite.backends.rerankers import Reranker
from pincite.router.retrieval.sentences import context_of
from pincite.router.route import Evidence, Hit

_WEIGHT = 4.0  # logits between its best passage and its worst


def rerank(reranker: Reranker, question: str, hits: list[Hit], count: int) -> list[Hit]:
    read = hits[:count]
    if len(read) < 2:
        return hits
    logits = np.array(reranker.scores(question, [_text(hit) for hit in read]))
    gains = _WEIGHT * (logits - logits.min()) / max(float(np.ptp(logits)), 1e-6)
    raised = [
        replace(hit, score=hit.score + gain, evidence=tuple(_raised(e, gain) for e in hit.evidence))
        for hit, gain in zip(read, gains.tolist(), strict=True)
    ]
    return sorted(raised, key=lambda hit: -hit.score) + hits[count:]


def _raised(found: Evidence, gain: float) -> Evidence:
    signals = {**found.signals, "passage": found.signals["passage"] + gain - _WEIGHT}
    return replace(found, score=found.score + gain, signals=signals)


def _text(hit: Hit) -> str:
    sentences = hit.document.passage_sentences(hit.passage)
    words = hit.document.parse.text[sentences[0].start : sentences[-1].end]
    return f"{context_of(hit.document, sentences[0])[:120]}: {words}"
