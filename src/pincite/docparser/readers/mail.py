"""A saved e-mail, in the internet's format (.eml) or Outlook's (.msg)."""

import email
import email.policy
import mimetypes
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import EmailMessage
from pathlib import Path

from pincite.docparser.layout import Flow, Line, Paragraph
from pincite.docparser.readers.package import damaged
from pincite.docparser.readers.text.decoding import decode
from pincite.docparser.readers.text.html import read_html
from pincite.docparser.readers.text.plain import read_plain
from pincite.model.document import Note

_HEADERS = ("From", "To", "Cc", "Date", "Subject")


@dataclass(frozen=True, slots=True)
class Mail:
    headers: dict[str, object]
    html: str | None
    plain: str | None
    attachments: list[tuple[str, bytes]]  # one that cannot be taken out is empty


def open_mail(path: Path, file_format: str) -> Mail:
    return _outlook_mail(path) if file_format == "msg" else _internet_mail(path)


def read_mail(path: Path, file_format: str) -> Flow:
    mail = open_mail(path, file_format)
    # Only the HTML form keeps tables, and shows what is struck through.
    body = read_html(mail.html) if mail.html else read_plain(mail.plain or "")
    headers = mail.headers | {"Attachments": ", ".join(name for name, _ in mail.attachments)}
    head = [Paragraph([Line(" ".join(f"{name}: {value}".split()))]) for name, value in headers.items() if value]
    warnings = body.warnings
    if mail.attachments:
        message = f"Attachments ({len(mail.attachments)}) are documents of their own, and not part of this text."
        warnings.append(Note("attachments", message))
    if not (mail.html or mail.plain):
        warnings.append(Note("part_not_read", "The e-mail has no body in text or HTML: it may be encrypted."))
    return Flow([*head, *body.blocks], warnings)


def _internet_mail(path: Path) -> Mail:
    message = email.message_from_bytes(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    texts: dict[str, list[str]] = {"text/html": [], "text/plain": []}
    attachments = []
    for part in _leaves(message):
        kind, name, data = part.get_content_type(), part.get_filename(), part.get_payload(decode=True)
        if kind == "message/rfc822":
            inner = part.get_content()
            attachments.append(
                (f"{(name or inner['Subject'] or 'forwarded').removesuffix('.eml')}.eml", inner.as_bytes())
            )
        elif not isinstance(data, bytes) or (part["Content-ID"] and not part.is_attachment() and kind[:6] == "image/"):
            continue  # a logo in the text
        elif kind in texts and not name and not part.is_attachment():
            texts[kind].append(_text(data, part.get_content_charset("")))
        else:
            attachments.append((name or f"attachment{mimetypes.guess_extension(kind) or ''}", data))
    headers: dict[str, object] = {name: message[name] for name in _HEADERS}
    return Mail(headers, "".join(texts["text/html"]), "\n".join(texts["text/plain"]), attachments)


def _text(data: bytes, charset: str) -> str:
    try:
        return data.decode("gb18030" if charset in ("gb2312", "gbk") else charset)  # mailers write GBK as GB2312
    except (LookupError, ValueError):
        return decode(data)[0]


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    if part.get_content_maintype() != "multipart":
        yield part
    for inner in part.iter_parts() if part.get_content_maintype() == "multipart" else ():
        assert isinstance(inner, EmailMessage)
        yield from _leaves(inner)


def _outlook_mail(path: Path) -> Mail:
    from oxmsg import Message

    try:
        message = Message.load(str(path))
        to = ", ".join(each.email_address or each.name for each in message.recipients)
        headers = {"From": message.sender, "To": to, "Date": message.sent_date, "Subject": message.subject}
        files = [(each.file_name or "attachment", each.file_bytes or b"") for each in message.attachments]
        return Mail(dict(headers), message.html_body, message.body, files)
    except (OSError, ValueError, LookupError, struct.error) as error:
        raise damaged(f"it is no readable Outlook message: {error}") from error
