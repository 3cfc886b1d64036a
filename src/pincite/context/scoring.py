"""Score each sentence of the candidates with the model, reading less where the earlier stages are sure."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from pincite.backends import fitted
from pincite.backends.reader.judge import Stance
from pincite.backends.reader.model import Read, ReaderModel
from pincite.context.passages import said, shown
from pincite.language.claims import as_claim
from pincite.language.folding import plain
from pincite.model.document import Span
from pincite.router.route import Evidence, Hit, Query
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

# How many passages may enter each stage, and the chance of holding the answer at which fewer will do.
_MOST_READ, _MOST_READ_FOR_SEVERAL, _LEAST_READ = (28, 14, 8), (32, 16, 10), (6, 4, 3)
_ENOUGH = (0.985, 0.985, 0.99)
_LONGEST_VALUE = 32  # tokens


class Scorer:
    """For one question. Without a model it keeps the scores that retrieval gave."""

    def __init__(self, model: ReaderModel | None, query: Query, pulse: Callable[[], None] = lambda: None) -> None:
        self.model, self.query, self.pulse = model, query, pulse
        self._reads: dict[tuple[OpenDocument, int], Read] = {}
        self._stances: dict[tuple[OpenDocument, Sentence], Stance | None] = {}
        self.stages: list[list[tuple[Hit, dict[str, float]]]] = []  # what each narrowing saw, for fitting

    def ranked(self, candidates: Sequence[Hit], most: Sequence[int] = ()) -> list[Hit]:
        """Best first. Only those that were read to the end keep their evidence. `most` may enter each stage."""
        if not (self.model and candidates):
            return list(candidates)
        most = most or (_MOST_READ_FOR_SEVERAL if self.query.form in ("list", "calculation") else _MOST_READ)
        entered = [candidates[at] for at in _likeliest([hit.score for hit in candidates], 0, most[0], candidates)]
        dropped: list[Hit] = []

        def narrow(stage: int, running: list[int], logits: list[float]) -> list[int]:
            self.pulse()
            hits = [entered[at] for at in running]
            signals = [_of_a_stage(hit, own) for hit, own in zip(hits, logits, strict=True)]
            self.stages.append(list(zip(hits, signals, strict=True)))
            scores = [fitted.logit(f"stage{stage}", own) for own in signals]
            kept = _likeliest(scores, stage + 1, most[stage + 1], hits)
            dropped[:0] = [hits[at] for at in np.argsort(scores)[::-1].tolist() if at not in kept]
            return [running[at] for at in kept]

        reads = self.model.read(self.query.asked, [_as_shown(hit.document, hit.passage) for hit in entered], narrow)
        self._reads |= {(entered[at].document, entered[at].passage): read for at, read in reads.items()}
        scored = [replace(entered[at], evidence=tuple(map(self.scored, entered[at].evidence))) for at in reads]
        scored = sorted((replace(h, score=max(e.score for e in h.evidence)) for h in scored), key=lambda h: -h.score)
        unread = [*dropped, *(hit for hit in candidates if not any(hit is own for own in entered))]
        return [*scored, *(Hit(hit.document, hit.passage, scored[-1].score) for hit in unread)]

    def read(self, evidence: Iterable[Evidence]) -> None:
        """Read to the end the passages of these sentences."""
        new = list(dict.fromkeys(key for found in evidence if (key := _key(found)) not in self._reads))
        if self.model and new:
            self.pulse()
            reads = self.model.read(self.query.asked, [_as_shown(*key) for key in new])
            self._reads |= {new[at]: read for at, read in reads.items()}

    def read_alone(self, found: Evidence, setting: str) -> None:
        """Read one sentence under a given setting, with the rest of its passage left out."""
        if self.model:
            sentence, origin = found.sentence, found.document.index.passage_span(found.sentence.passage)[0]
            words = plain(found.document.parse.text[sentence.start : sentence.end], sentence.folded)
            (read,) = self.model.read(self.query.asked, [(setting, words)]).values()
            self._reads[_key(found)] = replace(read, offsets=read.offsets + sentence.start - origin)

    def scored(self, found: Evidence) -> Evidence:
        if not (read := self._reads.get(_key(found))):
            return found
        tokens = self._tokens(found, (found.sentence.start, found.sentence.end))
        cited = float(read.cited[tokens].mean()) if tokens.any() else 0.0
        wants_value = self.query.forms.get("value", 0.0)
        signals = {
            **found.signals,
            "relevance": read.relevance,
            "relevance_in_chinese": read.relevance * self.query.chinese,
            "relevance_of_a_type": read.relevance * found.signals.get("type_asked", 0.0),
            "earlier_relevance": sum(read.exits),
            "passage_length": float(np.log1p(len(read.offsets))),
            "list_lead_in": self.query.forms.get("list", 0.0) * found.signals.get("lead_in", 0.0),
            "cited": -float(np.logaddexp(0, -cited)),
            "cited_best": cited - float(np.percentile(read.cited, 90)) if tokens.any() else 0.0,
            "holds_value": wants_value * float(np.exp(read.starts[tokens]).sum()),
        }
        return replace(found, score=fitted.logit("sentences_with_model", signals), signals=signals)

    def stances(self, evidence: Sequence[Evidence]) -> list[Stance | None]:
        """The judge's, on what the question claims. Each costs as much as four passages do in the reader."""
        new = list(dict.fromkeys(key for found in evidence if (key := _sentence(found)) not in self._stances))
        if self.model and new:
            self.pulse()
            claim = self.query.asked if self.query.form == "statement" else as_claim(self.query.asked)
            pairs = [(said(document, [sentence]), claim) for document, sentence in new]
            self._stances |= zip(new, self.model.judged(pairs), strict=True)
        return [self._stances.get(_sentence(found)) for found in evidence]

    def yes(self, found: Evidence) -> float:
        return read.yes if (read := self._reads.get(_key(found))) else 0.0

    def marked(self, found: Evidence) -> tuple[Span, float] | None:
        """The likeliest value in the sentence, and the chance that the passage's value overlaps it."""
        tokens = np.flatnonzero(self._tokens(found, (found.sentence.start, found.sentence.end)))
        if not len(tokens):
            return None
        read, length = self._reads[_key(found)], tokens[None] - tokens[:, None]
        chances = np.exp(read.starts[tokens, None] + read.ends[tokens]) * ((length >= 0) & (length < _LONGEST_VALUE))
        first, last = np.unravel_index(chances.argmax(), chances.shape)
        origin = found.document.index.passage_span(found.sentence.passage)[0]
        span = origin + int(read.offsets[tokens[first], 0]), origin + int(read.offsets[tokens[last], 1])
        return span, float(chances[: last + 1, first:].sum())

    def chance_of(self, found: Evidence, span: Span) -> float:
        """The chance that the passage's value starts or ends in the span."""
        if not (tokens := self._tokens(found, span)).any():
            return 0.0
        read = self._reads[_key(found)]
        return float(max(np.exp(read.starts[tokens]).sum(), np.exp(read.ends[tokens]).sum()))

    def _tokens(self, found: Evidence, span: Span) -> "np.ndarray[tuple[int], np.dtype[np.bool_]]":
        if not (read := self._reads.get(_key(found))):
            return np.zeros(0, bool)
        offsets = read.offsets + found.document.index.passage_span(found.sentence.passage)[0]
        return np.asarray((offsets[:, 1] > span[0]) & (offsets[:, 0] < span[1]))


def _of_a_stage(hit: Hit, logit: float) -> dict[str, float]:
    seen = hit.evidence[0].signals if hit.evidence else {}
    of_a_type = {"type_logit": seen.get("type_logit", 0.0), "exit_of_a_type": logit * seen.get("type_asked", 0.0)}
    return {"exit": logit, "before": hit.score, **of_a_type}


def _key(found: Evidence) -> tuple[OpenDocument, int]:
    return found.document, found.sentence.passage


def _sentence(found: Evidence) -> tuple[OpenDocument, Sentence]:
    return found.document, found.sentence


def _as_shown(document: OpenDocument, passage: int) -> tuple[str, str]:
    own = shown(document, passage)
    return own.setting, own.body


def _likeliest(logits: Sequence[float], stage: int, most: int, hits: Sequence[Hit]) -> list[int]:
    """With each document's best, since a second document may answer differently."""
    order = np.argsort(logits)[::-1].tolist()
    enough = int(np.searchsorted(np.cumsum(fitted.chances(logits)[order]), _ENOUGH[stage])) + 1
    best = list({hits[at].document: at for at in reversed(order)}.values())
    return list(
        dict.fromkeys([*order[: min(most, max(_LEAST_READ[stage], enough))], *sorted(best, key=order.index)[:most]])
    )
