"""Take the frame from "Find me any leases where we can sublet", and leave what each document is asked."""

import re
from dataclasses import dataclass

from pincite.answer.matching.asking import documents_in, tidied, without
from pincite.answer.matching.words import ASKING
from pincite.language.folding import fold, is_chinese
from pincite.language.topics import topics_of

_OWN_NOUNS = ("lease", "tender", "nda", "msa", "sow", "project", "document", "file", "licence", "license")


@dataclass(frozen=True)
class Unframed:
    words: str  # what the subject does or is: "allow pets". Without a subject, a question: "can we sublet"
    subject: str = ""
    kind: str = ""  # the "supply" of "which supply agreements"


def unframed(question: str) -> Unframed:
    written = without("filler", tidied(question))
    written = re.sub(r"^[A-Z](?=[a-z ])", lambda first: first[0].lower(), written)  # or it would pass for a name
    text, chinese = fold(written), is_chinese(question)
    documents = documents_in(text)
    if not documents:
        return Unframed(written) if chinese else _standing_alone(written, "the contract")
    parts = {name: words or "" for name, words in documents.groupdict().items()}
    subject, kind = _subject(parts), parts.get("kind", "").strip()
    start = max((end.end() for end in ASKING["clause_end"].finditer(text, 0, documents.start())), default=0)
    earlier, before = (without("asking", own) for own in (written[:start], written[start : documents.start()]))
    earlier, before = earlier.strip(" ,:;.!?。-–—"), before.strip()
    after = without("lead_on", written[documents.end() :]).removesuffix("的").strip()

    premise = ""
    if ASKING["premise"].match(fold(earlier)):
        earlier, premise = "", earlier
    if (outside := before or earlier) and (pronoun := ASKING["refers_back"].search(fold(after))):
        after = f"{after[: pronoun.start()]}{' ' * (not chinese)}{outside}"
    elif after and topics_of(fold(earlier)) and not topics_of(fold(after)):  # "We are being bought. Which need…"
        premise = earlier if chinese else f"if {earlier}"

    if chinese:
        return Unframed(",".join(filter(None, [premise, after or outside])), kind=kind)
    if ASKING["question"].match(fold(before)):
        own = _asked(before, after, subject, bool(parts.get("within")))
    elif after:
        own = _following(after, subject, bool(parts.get("within")))
    elif outside and not (kind and before):
        own = _standing_alone(outside, subject)
    else:  # "Exclusive contracts"
        own, kind = Unframed(" ".join(["are", *before.split(), *kind.split()]), subject), ""
    return Unframed(f"{own.words} {premise}".strip(), own.subject, kind)


def _subject(parts: dict[str, str]) -> str:
    if parts.get("party"):
        return "a party"
    return f"the {noun if (noun := parts.get('noun')) in _OWN_NOUNS else 'contract'}"


def _asked(before: str, after: str, subject: str, within: bool) -> Unframed:
    """The documents stand inside a question: "Do any…", "Can we assign the leases…", "Is it capped in any…"."""
    if " " not in before:
        return Unframed(f"{before} {after}", subject)
    return Unframed(" ".join(filter(None, [before, subject * (not within), after])))


def _following(words: str, subject: str, within: bool) -> Unframed:
    if statement := ASKING["statement"].match(fold(words)):
        return _turned("the " * bool(statement["whose"]) + words[statement.end() :], subject)
    if within and ASKING["question"].match(fold(words)):
        return Unframed(words)
    return Unframed(re.sub(r"^(?:w/ ?|(?:for|containing|having|including) )", "with ", words), subject)


def _standing_alone(words: str, subject: str) -> Unframed:
    """A question, a statement, or the name of a clause."""
    words = without("stands", words)
    text = fold(words)
    if ASKING["question"].match(text):
        return Unframed(words)
    if ASKING["subject_and_verb"].match(text) or ASKING["speaks_for_itself"].match(text):
        return _turned(words, subject)
    return Unframed(f"have {words}", subject)


def _turned(statement: str, subject: str) -> Unframed:
    """From "we cannot sublet", "can we not sublet"."""
    text = fold(statement)
    if not (found := ASKING["subject_and_verb"].match(text)):
        speaks = ASKING["speaks_for_itself"].match(text)
        return Unframed(f"do {statement}") if speaks else Unframed(f"say that {statement}", subject)
    own, rest = statement[: found.end("subject")] + "not " * bool(found["denial"]), statement[found.end() :]
    if found["verb"] in ("has", "have"):
        return Unframed(f"{'does' if found['verb'] == 'has' else 'do'} {own}have {rest}")
    return Unframed(f"{found['verb']} {own}{rest}")
