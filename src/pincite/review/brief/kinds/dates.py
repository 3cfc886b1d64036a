"""Dates and deadlines: those that are stated, and those that follow from them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from pincite.answer.calculation import compute
from pincite.answer.operands import Operand
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, find_quantities
from pincite.model.answer import Calculation
from pincite.model.brief import BriefItem
from pincite.model.constraints import Operation
from pincite.model.document import Span
from pincite.review.brief.dossier import Dossier
from pincite.review.brief.fields import quantities_in
from pincite.review.brief.kinds.terms import Ask, Term, asked
from pincite.review.brief.lines import Line
from pincite.review.brief.values import Stated, settled
from pincite.review.brief.words import TABLES, bare, compiled, pattern

_YEAR, _DAY = 10**8, 10**4  # a date is the number YYYYMMDDhhmm
_ONE_DAY = Quantity(0, 0, "duration", Decimal(1), "day")
_Dated = tuple[Line, Stated, bool]  # True where the year is not stated


def tender_dates(dossier: Dossier, terms: Mapping[str | None, BriefItem], ask: Ask) -> list[BriefItem]:
    named: dict[tuple[str | None, str], list[_Dated]] = defaultdict(list)
    for dated in _dates(dossier):
        line, stated, _ = dated
        if line.zone not in ("forms", "contract", "evaluation"):
            keys = _events(line, stated)
            for key in keys:
                named[key, _name(dossier, key)].append(dated)
            if not keys and line.zone != "needs" and (name := _field_name(line, stated)):
                named[None, name].append(dated)
    items = [_settled(dossier, key, name, dated) for (key, name), dated in named.items()]
    known = {**terms, **{item.key: item for item in items}}
    if "deadline" not in known:
        term = Term("deadline", TABLES["dates"]["deadline"], "date", **TABLES["events"]["deadline"])
        items.append(asked(dossier, term, BriefItem(kind="date", key=term.key, label=_name(dossier, term.key)), ask))
        known["deadline"] = items[-1]
    if "questions_due" not in known:
        items += _computed(dossier, "questions_due", "before", known["deadline"], _time_for_questions(dossier))
    return items + _computed(dossier, "valid_until", "after", known["deadline"], known.get("bid_validity"))


def contract_dates(dossier: Dossier, terms: Mapping[str | None, BriefItem]) -> list[BriefItem]:
    """`terms` has the dates of signing, start and end, where they are stated."""
    items, end, period = list[BriefItem](), terms.get("end"), terms.get("period")
    if not end and period and period.citations:
        start = terms.get("start")
        if not start and (signed := terms.get("signed")):
            counts_from_it = pattern("from_signing").search(fold(period.citations[0].cited_text))
            start = signed if counts_from_it else None
        for day_after in _computed(dossier, "end", "after", start, period):
            items.append(end := _moved_a_day(dossier, day_after, "before"))
    renewal = terms.get("renewal")
    if end and renewal and renewal.citations and pattern("by_itself").search(fold(renewal.citations[0].cited_text)):
        items.append(_moved_a_day(dossier, replace(end, key="renews", label=_name(dossier, "renews")), "after"))
    items += _computed(dossier, "last_notice", "before", end, terms["notice"]) if "notice" in terms else []
    taken = {
        span for item in terms.values() if item.kind == "date" for own in item.citations for span in own.value_spans
    }
    for dated in _dates(dossier):
        line, stated, _ = dated
        if stated.value_span not in taken and pattern("due_by").search(_around(line, stated)):
            items.append(_settled(dossier, None, dossier.wording(line.document, stated.span).text, [dated]))
    return items


def _dates(dossier: Dossier) -> Iterator[_Dated]:
    """Of a period, its last day. A date without a year has that of the one before it."""
    year = 0
    for line in dossier.lines():
        spans = [(cell.start, cell.end) for cell in line.sides if cell.start >= line.start]
        for span in (spans or line.sentences()) if pattern("may_hold_date").search(line.words) else ():
            dates = [own for own in quantities_in(line, span) if own[1].kind == "date" and own[1].unit != "month"]
            has_year = False
            for at, quantity in dates:
                if quantity.value >= _YEAR:
                    year, has_year = int(quantity.value // _YEAR), True
                else:
                    quantity = replace(quantity, value=quantity.value + year * _YEAR)
                after = line.words_of((at[1], span[1]))
                if quantity.unit == "minute" and pattern("daily_hours").match(after) and "日" in line.words_of(at):
                    at = at[0], line.live.index("日", at[0]) + 1
                    quantity = replace(quantity, value=quantity.value // _DAY * _DAY, unit="day")
                if year and not pattern("opens_period").match(after):
                    yield line, Stated.of(line.document, _quoted(line, span), at, quantity), not has_year


def _quoted(line: Line, sentence: Span) -> Span:
    return line.span if line.role == "row" else line.statement_span if sentence == line.span else sentence


def _around(line: Line, stated: Stated) -> str:
    (start, end), (first, last) = stated.span, stated.value_span
    return f"{line.words_of((start, first))} § {line.words_of((last, end))}"


def _events(line: Line, stated: Stated) -> list[str]:
    """By the nearest words that name one: those before the date, those after it, or the title over them."""
    start = max(stated.span[0], line.start)
    before, after = line.words_of((start, stated.value_span[0])), line.words_of((stated.value_span[1], stated.span[1]))
    titles = [title for above in list(line.above())[:2] if above.role != "table" for title in above.titles[:1]]
    if pattern("no_event").search(f"{before}§{after}"):
        return []
    for words in (re.split(r"[;,](?=.{4})", before)[-1], before, after.partition(";")[0], *titles[:1]):
        found = [key for key, event in TABLES["events"].items() if compiled(event["cue"]).search(words)]
        # "The deadline for questions about bids" is not the deadline for bids.
        if found:
            return found if set(found) <= {"deadline", "opening"} else found[:1]
    return []


def _field_name(line: Line, stated: Stated) -> str | None:
    before = line.printed((line.words_start, max(line.words_start, stated.value_span[0])))
    row = line if line.role == "row" else line.parent if line.parent and line.parent.role == "row" else None
    if row and any(pattern("only_time").fullmatch(row.words_of(cell)) for cell in row.header):
        return row.printed(row.keys[-1] if row.keys else row.children[0].span)
    name = re.split("[:：]", before)[0] if re.search("[:：]", before) else row.group if row else None
    words = bare(fold(name or ""))
    return name if pattern("name_of_date").fullmatch(words) and not pattern("only_time").fullmatch(words) else None


def _name(dossier: Dossier, key: str) -> str:
    return str(TABLES["dates"][key][dossier.chinese])


def _settled(dossier: Dossier, key: str | None, name: str, dated: Sequence[_Dated]) -> BriefItem:
    ordered = sorted(dated, key=lambda own: own[2])
    item = settled(dossier, BriefItem(kind="date", key=key, label=name), [stated for _, stated, _ in ordered])
    if ordered[0][2]:
        return replace(item, status="needs_review", notes=(*item.notes, dossier.note("year_assumed")))
    return item


def _time_for_questions(dossier: Dossier) -> BriefItem | None:
    """投标截止时间10日前."""
    for line in dossier.lines():
        for span in line.sentences() if compiled(TABLES["events"]["questions_due"]["cue"]).search(line.words) else ():
            for at, quantity in quantities_in(line, span):
                stated = Stated.of(line.document, span, at, quantity)
                if quantity.kind == "duration" and pattern("asks_before_deadline").search(_around(line, stated)):
                    return settled(dossier, BriefItem(kind="term", label=""), [stated])
    return None


def _operand(item: BriefItem | None, kind: str) -> Operand | None:
    value = item.value if item else None
    if value is None or value.kind != kind:
        return None
    spelled = str(value.normal)[:10] if kind == "date" else f"{value.normal} {value.unit}".replace("_", " ")
    return next((Operand(own, value.text) for own in find_quantities(spelled)), None)


def _computed(
    dossier: Dossier, key: str, operation: Operation, start: BriefItem | None, period: BriefItem | None
) -> list[BriefItem]:
    """Nothing, unless both are known. It is as doubtful as they are."""
    day, length = _operand(start, "date"), _operand(period, "duration")
    computed = compute(operation, [day, length], dossier.chinese) if day and length else None
    if not (start and period and computed):
        return []
    sources = start.calculation.citations if start.calculation else (1,)
    citations = tuple(dict.fromkeys([period.citations[0], *(start.citations[at - 1] for at in sources)]))
    item = BriefItem(
        kind="date",
        key=key,
        label=_name(dossier, key),
        value=computed.value,
        status="answered" if start.status == period.status == "answered" else "needs_review",
        citations=citations,
        calculation=Calculation(expression=computed.expression, citations=tuple(range(1, len(citations) + 1))),
        notes=(dossier.note("holidays_not_counted"),) * computed.skips_weekends,
    )
    return [item]


def _moved_a_day(dossier: Dossier, item: BriefItem, operation: Operation) -> BriefItem:
    """A term's first day is part of it, so it ends the day before its anniversary."""
    day, one = _operand(item, "date"), Operand(_ONE_DAY, dossier.say("one_day"))
    computed = compute(operation, [day, one], dossier.chinese) if day else None
    if not (day and computed):
        return item
    before = item.calculation or Calculation(expression=day.text, citations=(1,))
    expression = before.expression + computed.expression.removeprefix(day.text)
    return replace(item, value=computed.value, calculation=replace(before, expression=expression))
