"""Read one statement of an amendment: is it a change, and which of its words are the old and the new?"""

import re
from itertools import pairwise

from pincite.facts.amendments.changes import WORDS, Instruction, Kind
from pincite.language.folding import fold
from pincite.model.document import Span

# Marks get lost, so only a quotation that follows a colon may run over several lines.
_QUOTATION = re.compile(
    r"""“(?:[^“”\n]|“[^“”\n]*”)*”|「[^「」\n]*」|"[^"\n]*"|"""
    r"""(?:(?<=[:：])|(?<=[:：]\s))(?:“(?:[^“”]|“[^“”]*”)*”|"[^"]*")(?=\W?$)""",
    re.MULTILINE,
)
_BREAKS = (re.compile(r"[;。]|\.\s"), re.compile(r"[,、]|\band\b(?= by| \()"))
_THEN_A_VALUE = re.compile(r"[,;。][^第]*\d")  # 第六条作废，开标时间定于…
_LEAD_IN = re.compile(r"[^:\d]{0,24}如下:")
_EDGES = " \t\n:,;、"
_BLANK = "\x00"


class Text:
    """An amendment's folded text, and a copy in which quoted words are blanked, so that no verb is sought in them."""

    def __init__(self, printed: str) -> None:
        self.folded = fold(printed)
        self.quotations = [found.span() for found in _QUOTATION.finditer(printed)]
        masked = list(self.folded)
        for start, end in self.quotations:
            masked[start + 1 : end - 1] = _BLANK * (end - start - 2)
        self.masked = "".join(masked)

    def search(self, name: str, span: Span) -> Span | None:
        found = WORDS[name].search(self.masked[slice(*span)])
        return found and (span[0] + found.start(), span[0] + found.end())

    def quoted(self, span: Span) -> list[Span]:
        """Without their marks."""
        return [(start + 1, end - 1) for start, end in self.quotations if span[0] <= start and end <= span[1]]

    def trimmed(self, span: Span) -> Span | None:
        """A quotation that opens the span is all that is meant."""
        start, end = span
        while start < end and self.folded[start] in _EDGES:
            start += 1
        while start < end and self.folded[end - 1] in _EDGES:
            end -= 1
        quotes = self.quoted((start, end))
        if quotes and quotes[0][0] == start + 1 and not WORDS["defining"].match(self.folded[quotes[0][1] : end]):
            start, end = quotes[0]
        return (start, end) if start < end else None

    def statements(self, span: Span) -> list[Span]:
        """The span cut between one change and the next."""
        start, end = span
        words = self.masked[start:end]
        verbs = list(WORDS["becomes"].finditer(words))
        cuts = [0]
        # 现修改如下：… that names no place only introduces the change that follows on its line.
        if verbs[1:] and (lead_in := _LEAD_IN.match(words)) and not WORDS["own_place"].search(lead_in[0]):
            cuts, verbs = [lead_in.end()], [verb for verb in verbs if verb.start() >= lead_in.end()]
        for first, second in pairwise(verbs):
            if first[0].isascii() and ":" in words[first.end() : second.start()] and '"' not in words[: first.start()]:
                break  # all the rest is the new wording
            for pattern in _BREAKS:
                if ends := [found.end() for found in pattern.finditer(words, first.end(), second.start())]:
                    cuts.append(ends[0] if pattern is _BREAKS[0] else ends[-1])
                    break
        if not verbs and (struck := WORDS["deletes"].search(words)) and _THEN_A_VALUE.match(words, struck.end()):
            cuts.append(struck.end() + 1)
        tail = WORDS["tail"].search(words, verbs[-1].end() if verbs else 0)
        last = tail.start() if tail and tail.start() > cuts[-1] else len(words)
        return [(start + a, start + b) for a, b in pairwise([*cuts, last])]

    def verb(self, span: Span) -> tuple[Kind, Span] | None:
        becomes, adds = self.search("becomes", span), self.search("adds", span)
        # "A new Section 9 is added to read as follows" adds, whatever else it says.
        if adds and not (becomes and (becomes[0] <= adds[0] or self.search("deleting_verb", (span[0], becomes[1])))):
            return "insert", adds
        if becomes:
            return "replace", becomes
        deletes = self.search("deletes", span)
        return deletes and ("delete", deletes)

    def after(self, verb: Span, end: int) -> Span | None:
        """The new words that follow a verb on its own line."""
        lead = WORDS["lead_to_new"].match(self.masked[verb[1] : end])
        return self.trimmed((verb[1] + (lead.end() if lead else 0), end))

    def instruction(
        self, span: Span, about: tuple[Span, ...], block: Span | None, numbering: int
    ) -> Instruction | None:
        """`block` holds the paragraphs that the statement introduces. `numbering` is the length of its own label."""
        if not (found := self.verb(span)):
            return None
        kind, verb = found
        start, end = span
        whole = start, block[1] if block else end
        start = min(start + numbering, verb[0])
        if kind == "delete":
            listed = block or (self.after(verb, end) if ":" in self.masked[verb[1] : end] else None)
            own = start, end if listed else (self.search("after_deletion", (verb[1], end)) or (end,))[0]
            quotes = (quote for quote in self.quoted(own) if not self._is_name(quote))
            old = max(quotes, key=lambda quote: quote[1] - quote[0], default=listed)
            return Instruction(kind, whole, None, old, (*about, own))
        new = self.trimmed(block) if block else self.after(verb, end)
        if kind == "insert":
            if not block:
                colon = self.masked.find(":", verb[1], end)
                new = self.trimmed((colon, end)) if colon >= 0 else next(iter(self.quoted((verb[1], end))), span)
            return new and Instruction(
                kind, whole, new, None, (*about, (start, end if block else max(new[0], verb[1])))
            )
        if not new:
            return None
        before = start, end if block else new[0]
        old = self._old((start, verb[1]), verb)
        if not block and (instead := self.search("instead_of", (new[0], end))):
            new, old = (new[0], min(new[1], instead[0])), self.trimmed((instead[1], end))
        if WORDS["nothing_new"].match(self.folded[slice(*new)]):
            return Instruction("delete", whole, None, old, (*about, before))
        return Instruction(kind, whole, new, old, (*about, before))

    def _old(self, span: Span, verb: Span) -> Span | None:
        marks = list(WORDS["was"].finditer(self.masked[slice(*span)]))
        # "…to drop the word X, so that it reads Y": Y takes the place of more than X.
        quotes = [] if "read" in self.masked[slice(*verb)] else [q for q in self.quoted(span) if not self._is_name(q)]
        if marks and not (quotes and quotes[-1][0] > span[0] + marks[-1].start() > quotes[0][0]):
            start = span[0] + marks[-1].end()
            inside = start > verb[0]  # changed from X to Y
            end = self.masked.rfind(" ", start, verb[1]) if inside else verb[0]
            end -= self.folded.endswith("现", start, end)
            if start < end and (old := self.trimmed((start, end))):
                return old
        return quotes[-1] if quotes else None

    def _is_name(self, quote: Span) -> bool:
        """A heading or a defined term is quoted to say where, and not what."""
        before, after = self.folded[max(0, quote[0] - 24) : quote[0]], self.folded[quote[1] : quote[1] + 12]
        return bool(WORDS["before_name"].search(before) or WORDS["after_name"].match(after))
