"""A brief as a workbook, a Word file, a web page or a calendar."""

import hashlib
from datetime import UTC, date, datetime

from pincite.model.brief import Brief
from pincite.model.errors import InputError
from pincite.reports.brief_tables import BriefWords
from pincite.reports.text import writable


def render_brief(brief: Brief, wanted: str) -> bytes:
    say = BriefWords.for_brief(brief)
    if wanted == "ics":
        return _calendar(brief, say)
    tables, notes = list(say.tables(brief)), [note.message for note in brief.notes]
    remarks = [" · ".join(brief.documents), *notes]
    if wanted == "docx":
        from pincite.reports import word_tables

        return word_tables.of_tables(say("title"), remarks, tables)
    if wanted == "html":
        from pincite.reports import page

        return page.of_tables(say, remarks, tables)
    from pincite.reports.workbook import add_table, finished, new_book

    book = new_book()
    for table in tables:
        add_table(book, table)
    return finished(book, say, [*((name, "") for name in brief.documents), *(("", note) for note in notes)])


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
