"""Judge a contract, with its amendments, against a filter."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from pincite.answer.amended.reading import AsAmended
from pincite.answer.composing import quoted_span
from pincite.answer.draft import Draft
from pincite.answer.matching.bounds import Bound
from pincite.answer.matching.clauses import closest_clause, judged
from pincite.answer.matching.conditions import Condition, Filter, Says, Sieve
from pincite.answer.matching.figures import Figure, compared, figures_of, own_date
from pincite.answer.matching.kinds import kinds_of
from pincite.answer.matching.words import say
from pincite.answer.parts import Considered
from pincite.backends import fitted
from pincite.backends.reader.model import ReaderModel
from pincite.context.scoring import Scorer
from pincite.facts.amendments.current import Amendments
from pincite.language.folding import fold
from pincite.language.terms import word_terms
from pincite.model.answer import Citation, Match, MatchKind, Value
from pincite.model.constraints import ValueKind
from pincite.router.route import Evidence, Query
from pincite.router.router import QueryRouter
from pincite.shards.document import OpenDocument

_ORDER: tuple[MatchKind, ...] = ("no", "unsure", "yes")
_OPENING, _MOST_CITED = 600, 3
_SIGNS = {"<": ("≥", "<"), "<=": (">", "≤"), ">": ("≤", ">"), ">=": ("<", "≥"), "=": ("≠", "="), "between": ("∉", "∈")}


@dataclass(frozen=True)
class _Found:
    """What one condition, or several together, came to."""

    match: MatchKind
    chance: float
    citations: tuple[Citation, ...] = ()
    reasons: tuple[str, ...] = ()
    value: Value | None = None

    def in_doubt(self, reason: str, *cited: Citation) -> "_Found":
        return replace(self, match="unsure", citations=(*cited, *self.citations), reasons=(*self.reasons, reason))


def match_of(chance: float) -> MatchKind:
    limits = fitted.weights("matching/limits")
    return "yes" if chance >= limits["yes"] else "no" if chance < limits["no"] else "unsure"


def understood(router: QueryRouter, asked: str, documents: Sequence[OpenDocument], kind: ValueKind | None) -> Query:
    """A condition as a question of one contract: for a value of this kind, or else for yes or no."""
    query = router.understand(asked, documents[:1])
    query = replace(query, documents=tuple(documents), constraints=replace(query.constraints, intent="look_up"))
    if not kind:
        return replace(query, forms={"yes_no": 1.0}, search=replace(query.search, topics=kinds_of(fold(asked))))
    forms = query.forms if query.form in ("value", "calculation") else {"value": 1.0}
    return replace(query, forms=forms, search=replace(query.search, wanted=kind))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Matcher:
    """For one family of documents. `read` is the reader that answers questions, whichever is set."""

    wanted: Filter
    amendments: Amendments
    router: QueryRouter
    model: Callable[[], ReaderModel | None]
    read: Callable[[Query], Considered]
    by_language_model: bool
    pulse: Callable[[], None]

    def match(self, document: OpenDocument) -> Match:
        ref, kin = document.ref, self.amendments.kin(document)
        if self.amendments.amends(document) and (base := min(kin, key=self.amendments.amends)) is not document:
            reason = self._say("amendment", base=base.ref.name)
            return Match(document=ref.name, document_id=ref.document_id, match="no", reason=reason)
        found = _joined((self._sifted(sieve, kin) for sieve in self.wanted.sieves), either=False)
        return Match(
            document=ref.name,
            document_id=ref.document_id,
            match=found.match,
            value=found.value,
            citations=found.citations,
            reason=" ".join(dict.fromkeys(found.reasons)),
            chance=round(found.chance, 3),
        )

    def _sifted(self, sieve: Sieve, documents: list[OpenDocument]) -> _Found:
        found = _joined((self._judged(condition, documents) for condition in sieve.conditions), sieve.either)
        if found.match == "yes" and sieve.kind:
            opening = f"{documents[0].ref.name.replace('_', ' ')} {documents[0].parse.text[:_OPENING]}"
            if not word_terms(sieve.kind) <= word_terms(fold(opening)):
                return found.in_doubt(self._say("other_kind", kind=sieve.kind))
        return found

    def _judged(self, condition: Condition, documents: list[OpenDocument]) -> _Found:
        if condition.bound:
            found = self._by_value(condition.asked, condition.bound, documents)
        else:
            found = self._by_clause(condition, understood(self.router, condition.asked, documents, None))
        if found.match == "no" and not found.citations:
            if any(page.source == "failed" for document in documents for page in document.parse.pages):
                found = found.in_doubt(self._say("unread_pages"))
            else:
                found = replace(found, reasons=(self._say("silent"),))
        if condition.negated:
            return replace(found, match=_ORDER[2 - _ORDER.index(found.match)], chance=1 - found.chance)
        return found

    def _by_clause(self, condition: Condition, query: Query) -> _Found:
        route = None if self.by_language_model else self.router.retrieve(query)
        if not route or route.settled:
            return self._as_answered(condition.wants, self._consider(query))
        scorer = Scorer(self.model(), query, self.pulse)
        if not (clause := closest_clause(scorer, route.candidates)):
            return _Found("no", 0.0)
        clause = judged(scorer, clause, condition.wants)
        chance = clause.chance(condition.wants)
        if (match := match_of(chance)) == "no" and match_of(clause.chance(("yes", "no"))) != "yes":
            return _Found(match, chance)
        grounds = [clause.evidence] if match == "no" else clause.grounds
        return self._unless_changed(_Found(match, chance, tuple(map(_cited, grounds))), grounds)

    def _unless_changed(self, found: _Found, grounds: Sequence[Evidence]) -> _Found:
        for evidence in grounds:
            for current in self.amendments.current(evidence.document, quoted_span(evidence)):
                if current.alters and (by := self.amendments.document(current.change.words)) is not evidence.document:
                    old = replace(found, citations=(replace(_cited(evidence), superseded=True),))
                    reason = self._say("amended", document=by.ref.name)
                    return old.in_doubt(reason, by.cite(*current.change.words.span))
        return found

    def _as_answered(self, wants: Sequence[Says], considered: Considered) -> _Found:
        """A look-up's result, or a language model's, whose confidence the decision has set."""
        reading, decision = considered.reading, considered.decision
        sure = 1.0 if decision.confidence is None else decision.confidence
        if decision.status == "not_found":
            return _Found("no" if match_of(sure) == "yes" else "unsure", 1 - sure)
        cited = tuple(map(_cited, reading.trail.evidence[:_MOST_CITED]))
        if reading.function is None or {"yes", "no"} <= set(wants):
            holds = "yes" in wants
        elif reading.yes is None:
            return _Found("unsure", 0.5, cited)
        else:
            holds = ("yes" if reading.yes else "no") in wants
        match: MatchKind = "unsure" if decision.status != "answered" else "yes" if holds else "no"
        return _Found(match, sure if holds else 1 - sure, cited)

    def _by_value(self, asked: str, bound: Bound, documents: list[OpenDocument]) -> _Found:
        def start() -> list[Figure]:
            days = figures_of(self._consider(understood(self.router, self._say("start"), documents, "date")), "date")
            return days if len(days) == 1 else own_date(min(documents, key=self.amendments.amends))

        considered = self._consider(understood(self.router, asked, documents, bound.value.kind))
        figures = figures_of(considered, bound.value.kind, start)
        own = compared(considered, figures, bound)
        if considered.decision.status == "not_found":
            return _Found("no", own.chance)
        draft = Draft()
        for evidence, span in (source for figure in figures for source in figure.sources):
            draft.cite(evidence.document, quoted_span(evidence), [span])
        cited = tuple(draft.citations) or (_cited(considered.reading.trail.evidence[0]),)
        match, value = match_of(own.chance), own.figure.value if own.figure else None
        if own.met is None:
            if match == "no" and considered.decision.status != "answered":  # the quote is beside the point
                return _Found("no", own.chance)
            return _Found("unsure", own.chance, cited, (self._say("not_comparable", bound=bound.text),), value)
        reason = _comparison(own.figure, own.met, bound) if own.figure else self._say("endless")
        # What code has computed may be doubted, and is never reversed.
        return _Found(match if match == ("yes" if own.met else "no") else "unsure", own.chance, cited, (reason,), value)

    def _consider(self, query: Query) -> Considered:
        return AsAmended(self.amendments, self.read, self.model)(query)

    def _say(self, message: str, **values: object) -> str:
        return say(message, self.wanted.chinese, **values)


def _joined(parts: Iterable[_Found], either: bool) -> _Found:
    """Reads no further than the first part that settles it."""
    seen: list[_Found] = []
    for part in parts:
        if part.match == ("yes" if either else "no"):
            return part
        seen.append(part)
    best = max if either else min
    return _Found(
        best((part.match for part in seen), key=_ORDER.index),
        best(part.chance for part in seen),
        tuple(dict.fromkeys(citation for part in seen for citation in part.citations)),
        tuple(reason for part in seen for reason in part.reasons),
        next((part.value for part in seen if part.value), None),
    )


def _cited(found: Evidence) -> Citation:
    return found.document.cite(*quoted_span(found))


def _comparison(figure: Figure, met: bool, bound: Bound) -> str:
    stated = f"{figure.expression} = {figure.text}" if figure.expression else figure.text
    return f"{stated} {_SIGNS[bound.relation][met]} {bound.limit}"
