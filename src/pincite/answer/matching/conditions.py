"""Read "Which contracts have no cap over USD 1M?" into what each document is asked, and which answers count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Literal

from pincite.answer.matching.asking import asks, only_asks_who
from pincite.answer.matching.bounds import Bound, bounds_in
from pincite.answer.matching.frames import unframed
from pincite.answer.matching.words import ASKING, WORDS
from pincite.language.folding import fold, is_chinese, plain
from pincite.language.terms import word_terms
from pincite.model.answer import Turn
from pincite.model.constraints import Constraints
from pincite.model.errors import InputError
from pincite.router.query.comparing import asks_to_compare
from pincite.router.query.descriptions import follows_on
from pincite.router.query.search import subject_of
from pincite.router.retrieval.documents import MOST_READ

Says = Literal["yes", "no", "silent"]
SAYS: tuple[Says, ...] = ("yes", "no", "silent")
_ONE_DEAL = 4  # so few documents are mostly a contract with its schedules or amendments
_MOST_CONDITIONS = 6
_SINGULAR = {"are": "is", "were": "was", "do": "does", "have": "has"}
_BOUND = "§"  # holds a bound's place while the words around it are read


@dataclass(frozen=True)
class Condition:
    asked: str  # of one document, and without the negation; with a bound, it asks for the value
    wants: tuple[Says, ...] = ("yes",)
    negated: bool = False
    bound: Bound | None = None


@dataclass(frozen=True)
class Sieve:
    """One question's conditions."""

    conditions: tuple[Condition, ...]
    either: bool = False  # one of them is enough
    kind: str = ""  # the "supply" of "which supply agreements"


@dataclass(frozen=True)
class Filter:
    """A question, after the earlier ones whose matches it narrows with "of those"."""

    questions: tuple[str, ...]
    sieves: tuple[Sieve, ...]

    @classmethod
    def of(cls, questions: Sequence[str], today: date | None = None) -> "Filter":
        sieves = (_sieve(question, today or date.today()) for question in questions)
        return cls(tuple(questions), tuple(filter(None, sieves)))

    @property
    def chinese(self) -> bool:
        return is_chinese(self.questions[-1])

    @property
    def constraints(self) -> Constraints:
        conditions = [condition for sieve in self.sieves for condition in sieve.conditions]
        bounds = [condition.bound for condition in conditions if condition.bound]
        return Constraints(
            intent="which_documents",
            understood_as="\n".join(" ".join(plain(question).split()) for question in self.questions),
            topic="; ".join(subject_of(fold(condition.asked)) for condition in conditions),
            quantities=tuple(bound.constraint for bound in bounds),
            wanted=bounds[0].value.kind if bounds else None,
        )


def filter_of(question: str, documents: int, history: Sequence[Turn] = ()) -> Filter | None:
    """None unless the question asks which of that many documents."""
    text = fold(question.strip())
    if documents < 2 and not ASKING["these_documents"].search(text):
        return None
    last = history[-1].constraints if history else None
    after_matches = last and last.intent == "which_documents"
    follows_look_up = last and not after_matches and follows_on(text)
    chances = asks(question)
    if chances["which"] + chances["any"] * (documents > MOST_READ and not follows_look_up) < 0.5:
        return None
    if documents <= _ONE_DEAL and (only_asks_who(question) or asks_to_compare(text)):
        return None
    if not (own := Filter.of([question])).sieves:
        return None
    if last and after_matches and ASKING["narrows"].search(text):
        return Filter.of([*last.understood_as.split("\n"), question])
    return own


def _sieve(question: str, today: date) -> Sieve | None:
    own = unframed(question)
    limbs, either = _limbs(own.words, today)
    if len(limbs) > _MOST_CONDITIONS:
        message = f"The question sets {len(limbs)} conditions, and the limit is {_MOST_CONDITIONS}."
        raise InputError("question_too_long", message, "Ask about fewer at a time.")
    if not all(word_terms(subject_of(fold(limb))) for limb in limbs):  # "How many contracts are there?"
        return None
    return Sieve(tuple(_condition(limb, own.subject, is_chinese(question), today) for limb in limbs), either, own.kind)


def _limbs(words: str, today: date) -> tuple[list[str], bool]:
    """The conditions that "and" or "or" joins: each has a verb, or a bound, of its own."""
    text = fold(words)
    inner = WORDS["subordinate"].search(text)
    joints = list(WORDS["joint"].finditer(text, 0, inner.start() if inner else len(text)))
    # In "limit or bar assignment" and "does a sale need consent or allow termination", two verbs share their words.
    shares = WORDS["auxiliary"].match(text) and WORDS["has_subject"].match(text.partition(" ")[2])
    joints = [
        joint
        for joint in joints
        if not text.isascii()
        or (" " in text[: joint.start()] and (not shares or WORDS["auxiliary"].match(text, joint.end())))
    ]
    bounds = bounds_in(words, today)
    for first, second in pairwise(bounds):
        gap = first.spans[-1][1], second.spans[0][0]
        if not any(gap[0] <= joint.start() < gap[1] for joint in joints):
            joints += filter(None, [WORDS["joint_of_bounds"].search(text, *gap)])
    joints.sort(key=lambda joint: joint.start())
    if len(kinds := {bool(joint.lastgroup) for joint in joints}) > 1:
        message = "The question joins its conditions with both “and” and “or”, which can be read in two ways."
        raise InputError("mixed_conditions", message, "Ask with “or” first, then narrow it with “Which of those…”.")
    edges = [0, *(edge for joint in joints for edge in joint.span()), len(words)]
    return [words[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)], True in kinds


def _condition(words: str, subject: str, chinese: bool, today: date) -> Condition:
    bound = max(bounds_in(words, today), key=lambda own: own.relation != "=", default=None)
    if bound and word_terms(subject_of(fold(rest := _without(words, bound)))):  # else the number itself is sought
        words = rest
    else:
        bound = None
    for pattern, spelled in WORDS.tables["contractions"].items():
        words = re.sub(pattern, spelled, words)
    negations = (re.subn(pattern, positive, words, count=1) for pattern, positive in WORDS.tables["negations"].items())
    words, negated = next(((own, True) for own, count in negations if count), (words, False))
    wants: tuple[Says, ...] = ("yes", "no") if WORDS["mentions"].match(words) else ("yes",)
    if opposed := WORDS["opposed"].match(words):  # what is forbidden is said to be; silence forbids nothing
        positive = "可以" if chinese else " ".join(["can", *opposed[0].split()[1:-1], ""])
        words, wants = positive + words[opposed.end() :], ("no",)
    asked = _in_chinese(words, bound) if chinese else _in_english(words, subject, bound)
    return Condition(asked, wants, negated, bound)


def _without(words: str, bound: Bound) -> str:
    (start, end), *others = bound.spans
    for first, last in others:
        words = words[:first] + words[last:]
    before, after = WORDS["bound_lead"].sub("", words[:start]), WORDS["bound_tail"].sub("", words[end:])
    return f"{before}{_BOUND}{after}".rstrip()


def _in_chinese(words: str, bound: Bound | None) -> str:
    if not bound:
        return words + "吗" * (not WORDS["asks_already"].search(words)) + "？"
    asks_for = WORDS.tables["asks_for"][bound.value.kind][1]
    return words.replace(_BOUND, "是" * words.endswith(_BOUND) + asks_for) + "？"


def _in_english(words: str, subject: str, bound: Bound | None) -> str:
    words = " ".join(words.replace(_BOUND, " ").split()) if bound else words
    thing = WORDS["possesses"].match(words)
    if bound and words.startswith("say that "):
        asked = f"is {words.removeprefix('say that ')}"
    elif bound and ((thing and not WORDS["auxiliary"].match(words)) or words.startswith(("a ", "an "))):
        item = words[thing.end() :] if thing else words.partition(" ")[2]
        asked = f"is there {item}" if item.startswith("to ") else f"is the {item}"
    else:
        asked = _inverted(words, subject)
    asked = f"{WORDS.tables['asks_for'][bound.value.kind][0]} {asked}" if bound else asked
    return f"{asked[0].upper()}{asked[1:]}?"


def _inverted(words: str, subject: str) -> str:
    """From "are exclusive", "is the contract exclusive". "Can we end it" has its subject already."""
    verb, _, rest = words.partition(" ")
    if WORDS["auxiliary"].match(words):
        keeps = not subject or (WORDS["has_subject"].match(rest) and not words.startswith(("is a", "are a")))
        return words if keeps else f"{_SINGULAR.get(verb, verb)} {subject} {rest}"
    subject = subject or "it"
    if WORDS["adjective"].fullmatch(verb):
        return f"is {subject} {words}"
    verb = {"has": "have", "with": "have"}.get(verb) or re.sub(r"(?<=ss|sh|ch)es$|(?<!s)s$", "", verb)
    return f"does {subject} {verb} {rest}".rstrip()
