"""Which documents meet a condition. Each contract is judged alone, so a long run can be shared among workers."""

import time
from collections.abc import Sequence
from dataclasses import replace

from pincite.answer.generator import reading_notes
from pincite.answer.matching.conditions import Filter
from pincite.answer.matching.matcher import Matcher
from pincite.answer.matching.tally import Matched, tallied
from pincite.answer.parts import Considered
from pincite.backends.chat.replies import total
from pincite.facts.amendments.current import Amendments
from pincite.facts.amendments.families import families_of
from pincite.model.answer import Answer, Match, Usage
from pincite.model.document import DocumentRef, Note
from pincite.model.progress import OnProgress, Progress
from pincite.pipeline.questions import Questions
from pincite.router.route import Query


def which(questions: Questions, wanted: Filter, refs: Sequence[DocumentRef], on_progress: OnProgress) -> Answer:
    """The whole run in this process."""
    started = time.perf_counter()
    answer = tallied(wanted, [ref.document_id for ref in refs], [matches_of(questions, wanted, refs, on_progress)])
    return replace(answer, timings_ms={"match": round(1000 * (time.perf_counter() - started), 1)})


def families(questions: Questions, refs: Sequence[DocumentRef], on_progress: OnProgress) -> list[list[DocumentRef]]:
    """The documents in groups that must be read together: most alone, and a contract with its amendments."""
    opened = questions.shards.open(list(dict.fromkeys(refs)), on_progress)
    groups = {document: [document] for document in opened}
    for family in families_of(opened):
        kin = list(dict.fromkeys(own for document in (*family.bases, *family.amendments) for own in groups[document]))
        groups |= dict.fromkeys(kin, kin)
    return [[document.ref for document in kin] for first, kin in groups.items() if kin[0] is first]


def matches_of(questions: Questions, wanted: Filter, refs: Sequence[DocumentRef], on_progress: OnProgress) -> Matched:
    groups = families(questions, refs, on_progress)
    matches, notes, spent = list[Match](), list[Note](), list[Usage]()
    questions.model.fetch(on_progress)

    def pulse(_: str = "") -> None:
        on_progress(Progress("match", len(matches), len(refs)))

    def read(query: Query) -> Considered:
        context = questions.context.build(
            questions.router.retrieve(query), [], questions.generator.room(query.question)
        )
        considered = questions.generator.consider(context, pulse)
        spent.append(considered.reading.usage)
        return considered

    by_language_model = questions.generator.language_model is not None
    for group in groups:
        opened = questions.shards.open(group, on_progress)
        matcher = Matcher(wanted, Amendments(opened), questions.router, questions.model, read, by_language_model, pulse)
        for document in opened:
            pulse()
            matches.append(matcher.match(document))
        notes += reading_notes(opened)
    pulse()
    return Matched(tuple(matches), (*notes, *questions.shards.notes(), *questions.model.notes), total(spent))
