"""What the decision is told of the sentence that leads an answer, and of its rivals."""

from collections.abc import Sequence
from math import log

from pincite.language.folding import is_chinese
from pincite.router.retrieval.typical import OF_A_TYPE
from pincite.router.route import Evidence, Query

_LEAD_SIGNALS = (
    "relevance", "cited", "passage", "known", "said", "coverage", "nearby", "under_heading", "other_item", "heading",
    "header_row", "lead_in", "no_value_of_its_own", "wanted_value", "lacks_value", "words_beside_value", "defines",
    "length", "sign", "earlier_relevance", "meant", "meant_strength", "explained", "explained_anywhere", "holds_value",
    "topic_heading", *OF_A_TYPE,
)  # fmt: skip
_UNLIKELY = 0.005
_OF_A_TOPIC = ("relevance", "explained")  # a kind of clause is asked for in many words that it does not use


def lead_signals(
    query: Query, lead: Evidence, ranked: Sequence[Evidence], chances: Sequence[float]
) -> dict[str, float]:
    """A sentence that a pointer led to by its words alone has no signals, and is weighed by the best one's."""
    lead = lead if lead.signals.keys() >= ranked[0].signals.keys() - {"bears"} else ranked[0]
    rivals = [found.score for found in ranked if found.sentence.folded != ranked[0].sentence.folded]
    return {
        **{name: lead.signals.get(name, 0.0) for name in _LEAD_SIGNALS},
        **_judges_signals(query, lead, ranked),
        "bias": 1.0,
        "whole_question": lead.coverage * lead.signals.get("known", 0.0),
        "has_topic": float(bool(query.search.topics)),
        "topic_unseen": float(bool(query.search.topics) and not any(e.signals.get("sign") for e in ranked)),
        "topic_nowhere": float(bool(query.search.topics) and not any(map(_shows_topic, ranked))),
        "shares_no_word": float(not lead.coverage),
        f"wants_{'value' if query.form == 'calculation' else query.form}": 1.0,
        "may_want_list": query.forms.get("list", 0.0),
        "sure_of_form": query.forms.get(query.form, 0.0),
        "best_relevance": max(found.signals.get("relevance", 0.0) for found in ranked),
        "margin": min(6.0, ranked[0].score - rivals[0]) if rivals else 6.0,
        "share": chances[0],
        "doubt": -sum(chance * log(chance + 1e-9) for chance in chances),
        **{f"topic {name}": bool(query.search.topics) * lead.signals.get(name, 0.0) for name in _OF_A_TOPIC},
        "type_relevance": lead.signals.get("type_asked", 0.0) * lead.signals.get("relevance", 0.0),
        "type_missing": _type_missing(lead),
        "best_sign": max(found.signals.get("sign", 0.0) for found in ranked),
        "chinese": float(query.chinese),
        "across_languages": float(query.chinese != is_chinese(lead.sentence.folded)),
        "question_length": log(1 + len(query.search.own)),
    }


def _judges_signals(query: Query, lead: Evidence, ranked: Sequence[Evidence]) -> dict[str, float]:
    if not (judged := [found.signals["bears"] for found in ranked if "bears" in found.signals]):
        return {}
    bears = lead.signals.get("bears", judged[0])
    return {
        "bears": bears,
        "best_bears": max(judged),
        "bears_on_list": bears * query.forms.get("list", 0.0),
    }


def _type_missing(lead: Evidence) -> float:
    """A type of clause is asked for, and neither its words nor its signs are seen: the lead is then only its kin."""
    asked, anywhere = (lead.signals.get(name, 0.0) for name in ("type_asked", "type_anywhere"))
    return -(asked**2) * log(anywhere / asked + _UNLIKELY) * (lead.signals.get("sign", 0.0) < 1) if asked else 0.0


def _shows_topic(found: Evidence) -> bool:
    return bool(found.signals.get("sign") or found.signals.get("topic_heading"))
