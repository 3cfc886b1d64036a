"""Fit the functions of a review. The reader was trained on none of these contracts and bids."""

import shelve
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from zlib import crc32

import numpy as np

from pincite.backends.reader.loading import CHANGES, JUDGE_CHANGES, ReaderLoader
from pincite.backends.reader.model import ReaderModel
from pincite.review.requirements.offers import LEANINGS, Signals
from pincite.review.requirements.reviewing import Decided, decide
from training import linear, review_cases
from training.corpus import Corpus
from training.fit_answers import _Remembering
from training.review_cases import Labelled

_PARTS = 4  # of the documents, for cross-validation


def fit_review(corpus: Corpus, work: Path) -> None:
    model = remembering(corpus, work)
    # Without a reader, all is judged as a bid is, so its functions must see such cases too.
    bids, unread = (
        [*review_cases.bids(corpus, work, own), *review_cases.whole_bids(corpus, work, own)] for own in (model, None)
    )
    playbooks = list(review_cases.rules(corpus, model))
    rules, bans = ([own for own in playbooks if own.case.kind == kind] for kind in ("rule", "ban"))
    for labelled, also in ((bids, unread), (rules, []), (bans, [])):
        report(list(cross_validated(labelled, also)))
        fit(labelled, also)


def remembering(corpus: Corpus, work: Path) -> ReaderModel:
    (loader := ReaderLoader(corpus.settings)).fetch()
    model = loader()
    model.__class__ = _Remembering
    model.memory, model.stances = (
        shelve.open(work / f"{name}-{crc32(changes.read_bytes()):08x}")  # noqa: SIM115
        for name, changes in (("reads", CHANGES), ("stances", JUDGE_CHANGES))
    )
    return model


def fit(labelled: Sequence[Labelled], unread: Sequence[Labelled]) -> None:
    # Whole bids are the most like real ones, so they count twice.
    kind, every = labelled[0].case.kind, [*labelled, *(own for own in labelled if own.source == "whole"), *unread[::3]]
    offers = [(own, offer) for own in every for offer in own.case.offers]
    if kind == "ban":
        breaches = [(offer.pairing, own.is_gold(offer) and own.outcome == "deviates") for own, offer in offers]
        _store_chance("ban_pairs", breaches)
        return
    _store_chance(f"{kind}_pairs", [(offer.pairing, own.is_gold(offer)) for own, offer in offers])
    _store_chance(
        f"{kind}_keeps", [(offer.stance, own.outcome == "met") for own, offer in offers if _decides(own, offer)]
    )
    groups = []
    for own in every:
        signals, truth = own.case.outcome_signals(), own.outcome if own.evidence else "missing"
        options = [{f"{name}:{signal}": value for signal, value in signals.items()} for name in LEANINGS]
        groups.append((options, [name == truth for name in LEANINGS]))
    weights = _fitted(groups, 2)
    for name in LEANINGS:
        its = {key.partition(":")[2]: weight for key, weight in weights.items() if key.startswith(f"{name}:")}
        linear.store(f"review/{kind}_{name}", its)


def _decides(labelled: Labelled, offer) -> bool:
    """Where a bid's row is belied by its prose, only the prose deviates."""
    is_belied = labelled.case.kind == "bid" and len(labelled.evidence) > 1
    return labelled.is_gold(offer) and (not is_belied or offer.spans[0][0] >= labelled.evidence[0][0])


def cross_validated(labelled: Sequence[Labelled], unread: Sequence[Labelled]) -> Iterator[tuple[Labelled, Decided]]:
    files = list(dict.fromkeys(own.file for own in labelled))
    for left_out in (files[part::_PARTS] for part in range(_PARTS)):
        fit(*([own for own in each if own.file not in left_out] for each in (labelled, unread)))
        yield from ((own, decide(own.requirement, own.case)) for own in labelled if own.file in left_out)


def report(results: Sequence[tuple[Labelled, Decided]]) -> None:
    marks: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for labelled, decided in results:
        own, is_flagged = marks[labelled.source], decided.outcome in ("deviates", "missing")
        own["right"].append(decided.outcome == labelled.outcome)
        own["needs_review"].append(decided.outcome == "needs_review")
        if labelled.outcome == "met":
            own["false_alarm"].append(is_flagged)
        else:
            own["caught"].append(is_flagged)
            own["false_met"].append(decided.outcome == "met")
    for source, own in marks.items():
        shares = (f"{name}={np.mean(values):.3f}" for name, values in sorted(own.items()))
        print(f"{source} ({len(own['right'])}), on documents that were not fitted on:", *shares)


def _fitted(groups: Sequence[tuple[Sequence[Signals], Sequence[bool]]], penalty: float) -> dict[str, float]:
    names = sorted({name for rows, _ in groups for row in rows for name in row})
    return linear.fit_choice([(linear.table(rows, names), np.array(right)) for rows, right in groups], names, penalty)


def _store_chance(function: str, rows: Sequence[tuple[Signals, bool]]) -> None:
    linear.store(f"review/{function}", _fitted([([signals, {}], [right, not right]) for signals, right in rows], 2))
