"""Words of the reviewed document that may answer a requirement, and the outcome that they add up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp, log
from typing import Literal

import numpy as np

from pincite.backends import fitted
from pincite.model.document import Span
from pincite.review.requirements.bounds import Held
from pincite.review.requirements.measures import COUNT

Signals = Mapping[str, float]
Kind = Literal["bid", "rule", "ban"]  # a ban's offers are paired where they break it
LEANINGS = ("met", "deviates", "missing")


@dataclass(frozen=True)
class Offer:
    spans: tuple[Span, ...]
    pairing: Signals  # does it speak of what is required?
    stance: Signals  # if so, does it satisfy it?
    held: Sequence[Held] = ()
    remark: tuple[str, str] | None = None  # a message that tells how it falls short, and the words that it quotes
    is_doubted: bool = False  # its row admits some deviation, or it changes a word of a copy, or has hardly one

    @property
    def is_unproven(self) -> bool:
        """Whatever a fitted function makes of the rest, a number that code cannot see kept is not met."""
        return self.is_doubted or any(
            own.standing not in ("kept", "absent") or (own.required.bound and own.standing == "absent")
            for own in self.held
        )


@dataclass(frozen=True)
class Case:
    """All that was found for one requirement."""

    kind: Kind
    offers: Sequence[Offer]
    echo: tuple[str, Span] | None = None  # a response that only claims or copies: which of the two, and where

    def paired(self, offer: Offer) -> float:
        return fitted.chance(f"review/{self.kind}_pairs", offer.pairing)

    def is_paired(self, offer: Offer) -> bool:
        return self.paired(offer) > 0.5

    def paired_with(self, signal: str) -> Offer | None:
        return next((own for own in self.offers if own.stance.get(signal) and self.is_paired(own)), None)

    def supports(self, offer: Offer, leaning: str) -> float:
        keeps = fitted.chance(f"review/{self.kind}_keeps", offer.stance)
        return self.paired(offer) * {"met": keeps, "deviates": 1 - keeps}.get(leaning, 1.0)

    def best(self, leaning: str) -> Offer | None:
        return max(self.offers, key=lambda offer: self.supports(offer, leaning), default=None)

    def outcome_signals(self) -> Signals:
        """The best case for each leaning, and how the offer that is likeliest to be the answer leans."""
        best = {name: max((self.supports(own, name) for own in self.offers), default=0.0) for name in LEANINGS}
        odds = {name: log((chance + 0.02) / (1.02 - chance)) for name, chance in best.items()}
        likeliest = max(self.offers, key=self.paired, default=None)
        leans = self.supports(likeliest, "met") - self.supports(likeliest, "deviates") if likeliest else 0.0
        return {"bias": 1.0, "likeliest_keeps": leans, **{f"for_{name}": value for name, value in odds.items()}}

    def chances(self) -> dict[str, float]:
        signals = self.outcome_signals()
        logits = [fitted.logit(f"review/{self.kind}_{name}", signals) for name in LEANINGS]
        return dict(zip(LEANINGS, np.asarray(fitted.chances(logits)).tolist(), strict=True))


def judge_signals(bears: float, agrees: float) -> dict[str, float]:
    """Its chances that the words bear the requirement out and that they deny it."""
    settles, leans = (1 / (1 + exp(-logit)) for logit in (bears, agrees))
    return {
        "judged": 1.0,
        "bears": bears,
        "follows": settles * leans,
        "denied": settles * (1 - leans),
    }


def number_signals(held: Sequence[Held]) -> dict[str, float]:
    standings, broken = [own.standing for own in held], [own for own in held if own.standing in ("broken", "lower")]
    return {
        "all_kept": float(bool(held) and set(standings) == {"kept"}),
        "absent": float("absent" in standings and not broken),
        "bound_absent": float(any(own.standing == "absent" and own.required.bound for own in held) and not broken),
        "broken_closely": max((own.closeness for own in broken), default=0.0),
        "only_counts_broken": float(bool(broken) and all(own.required.unit.dimension == COUNT for own in broken)),
        **{name: float(name in standings) for name in ("broken", "higher", "lower", "unsure")},
    }


def number_pairing(held: Sequence[Held]) -> dict[str, float]:
    answered = [own for own in held if own.offered]
    return {
        "numbers_answered": len(answered) / max(1, len(held)),
        "no_number_answered": float(bool(held) and not answered),
        "number_closeness": max((own.closeness for own in answered), default=0.0),
    }
