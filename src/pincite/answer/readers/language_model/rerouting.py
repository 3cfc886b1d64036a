"""Rules guess whether a question compares places. The model, having read it, may say otherwise, once."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.context.builder import Context
from pincite.language.folding import fold
from pincite.model.answer import Usage
from pincite.router.query.places import find_places
from pincite.router.query.scope import scope_of
from pincite.router.query.search import build_search
from pincite.router.route import Query
from pincite.shards.document import OpenDocument

_LONGEST_SUBJECT = 200


def open_to_model(context: Context, rerouted: bool) -> Context:
    """To a rule, "Does Schedule 2 say what clause 5 says?" only asks how two places begin."""
    route, query = context.route, context.route.query
    is_opening = route.settled and route.settled.outcome != "missing_place" and not query.sought
    may_compare = query.form == "yes_no" or len(query.places) > 1
    return replace(
        context, route=replace(route, settled=None) if is_opening and may_compare else route, may_reroute=not rerouted
    )


class MisroutedError(Exception):
    """Ends the reading, of whichever part or document, so that the whole question is taken the other way."""

    def __init__(self, usage: Usage, subject: str = "") -> None:
        super().__init__(subject)
        self.usage, self._subject = usage, " ".join(subject.split())[:_LONGEST_SUBJECT]

    def meant(self, query: Query, documents: Sequence[OpenDocument]) -> Query:
        text = " ".join(fold(query.question).split())
        if query.constraints.intent == "compare":
            constraints = replace(query.constraints, intent="look_up")
            return replace(query, constraints=constraints, search=build_search(text), asked=query.question)
        _, scope, rest = scope_of(text, documents, compares=True)
        return replace(
            query,
            constraints=replace(query.constraints, intent="compare", topic=self._subject),
            search=build_search(fold(self._subject)),
            documents=tuple(scope),
            places=tuple(place for place in find_places(rest, scope, titles=True) if place.targets),
            asked=self._subject,
        )
