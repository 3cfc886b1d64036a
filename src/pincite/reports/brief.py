"""A brief as a workbook, a Word file, a web page or a calendar."""

import hashlib
from datetime import UTC, date, datetime

from pincite.model.brief import Brief
from pincite.model.errors import InputError
from pincite.reports.brief_tables import BriefWords, Cell
from pincite.reports.text import writable

_SHEET_WIDTH = 170  # characters


def render_brief(brief: Brief, wanted: str) -> bytes:
    writers = {"xlsx": _workbook, "docx": _word, "html": _page, "ics": _calendar}
    return writers[wanted](brief, BriefWords.for_brief(brief))


def _page(brief: Brief, say: BriefWords) -> bytes:
    from pincite.reports.templating import render_page

    return render_page("brief.html", say("title"), say, brief=brief, tables=list(say.tables(brief))).encode()


def _workbook(brief: Brief, say: BriefWords) -> bytes:
    from pincite.reports.workbook import Sheet, finished, new_book

    book = new_book()
    for table in say.tables(brief):
        sheet = Sheet(book, table.title, [(name, share * _SHEET_WIDTH // 100) for name, share in table.columns], "A2")
        for cells, shade in table.rows:
            sheet.add(list(map(_as_text, cells)), {0: shade} if shade else None)
        sheet.add_filter()
    return finished(book, say, [*((name, "") for name in brief.documents), *(("", own.message) for own in brief.notes)])


def _as_text(cell: Cell) -> str:
    return "\n".join(line for words, place in cell for line in (words, place and f"[{place}]") if line)


def _word(brief: Brief, say: BriefWords) -> bytes:
    from pincite.reports.word_tables import TEXT_WIDTH, TableReport

    report = TableReport(say("title"), [*brief.documents, *(note.message for note in brief.notes)])
    for table in say.tables(brief):
        report.add_part(table.title, [])
        columns = [(name, share * TEXT_WIDTH / 100) for name, share in table.columns]
        report.add_table(columns, ((cells, {0: shade} if shade else {}) for cells, shade in table.rows))
    return report.saved()


def _calendar(brief: Brief, say: BriefWords) -> bytes:
    """Times are those that the documents give, in no time zone. A person's correction counts."""
    from icalendar import Calendar, Event

    calendar = Calendar(prodid="-//pincite//brief//EN", version="2.0")
    subject = next((own.value.text for own in brief.items if own.key == "project" and own.value), brief.documents[0])
    for item in brief.items:
        value = item.sign_off.value if item.sign_off and item.sign_off.value else item.value
        if not value or value.kind != "date" or (item.sign_off and item.sign_off.decision == "dismissed"):
            continue
        when, is_sure = str(value.normal), item.status == "answered" or item.sign_off is not None
        quotes = [f"{own.cited_text}\n{say.source(brief, own)}" for own in item.citations]
        event = Event()
        # The same after an amendment, so that a calendar moves the event and does not add another.
        event.add("uid", hashlib.sha256(writable(f"{subject}\n{item.key or item.label}").encode()).hexdigest()[:32])
        event.add("dtstamp", datetime.now(UTC))
        event.add("dtstart", datetime.fromisoformat(when) if "T" in when else date.fromisoformat(when))
        event.add("summary", writable(f"{item.label} · {subject}"))
        event.add("description", writable("\n\n".join([say.value(item), *say.remarks(item), *quotes])))
        event.add("status", "CONFIRMED" if is_sure else "TENTATIVE")
        calendar.add_component(event)
    if not calendar.subcomponents:
        raise InputError("no_dates", "The brief has no dates to put in a calendar.", "Ask for another format.")
    return bytes(calendar.to_ical())
