"""Receives a multipart upload straight into files, so that its size never shows in memory."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.concurrency import run_in_threadpool

from pincite.model.errors import InputError
from pincite.model.settings import Settings
from pincite.pipeline.ingest import safe_suffix
from pincite.store.files.blobs import disk_errors
from pincite.store.values import storable

_FIELDS = ("name", "webhook_url", "redo_ocr", "collection")
_MAX_FIELD_BYTES = 2000
_MAX_NAME_CHARACTERS = 255


@dataclass
class Upload:
    paths: list[Path] = field(default_factory=list)
    file_names: list[str] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        name = self.fields.get("name", "").strip() or self.file_names[0] or "document"
        return name if len(name) <= _MAX_NAME_CHARACTERS else f"{name[: _MAX_NAME_CHARACTERS - 21]}…{name[-20:]}"


@asynccontextmanager
async def receiving(request: Request, settings: Settings) -> AsyncIterator[Upload]:
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind.lower() != b"multipart/form-data" or not options.get(b"boundary"):
        raise _malformed("is not multipart/form-data")
    uploads = settings.home / "uploads"
    with disk_errors(uploads):
        uploads.mkdir(mode=0o700, parents=True, exist_ok=True)
        temporary = tempfile.TemporaryDirectory(dir=uploads)
    with temporary as folder:
        reader = _Reader(Path(folder), settings.max_pages)
        try:
            parser = reader.parser(options[b"boundary"])
            with disk_errors(uploads):
                async for chunk in request.stream():
                    await run_in_threadpool(parser.write, chunk)
        except FormParserError as error:
            raise _malformed("is not valid multipart data") from error
        finally:
            with suppress(OSError):
                reader.close_file()
        if not reader.complete:
            raise _malformed("was cut off")
        if not reader.upload.paths:
            raise _malformed('has no field named "file"')
        yield reader.upload


class _Reader:
    def __init__(self, folder: Path, max_files: int) -> None:
        self.upload, self.complete = Upload(), False
        self._folder, self._max_files = folder, max_files
        self._header, self._value, self._disposition = bytearray(), bytearray(), b""
        self._field = ""
        self._file: BinaryIO | None = None

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: self._header.extend(data[start:end]),
                "on_header_value": lambda data, start, end: self._value.extend(data[start:end]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_part,
                "on_part_data": self._add_data,
                "on_part_end": self._end_part,
                "on_end": lambda: setattr(self, "complete", True),
            },
        )

    def close_file(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def _end_header(self) -> None:
        if self._header.lower() == b"content-disposition":
            self._disposition = bytes(self._value)
        self._header.clear()
        self._value.clear()

    def _begin_part(self) -> None:
        options, self._disposition = parse_options_header(self._disposition)[1], b""
        self._field = _decoded(options.get(b"name", b""))
        if self._field in _FIELDS:
            return
        if self._field != "file":
            raise _malformed(f'has an unknown field "{self._field[:40]}"')
        if b"filename" not in options:
            raise _malformed('has text in its field "file", not a file')
        if len(self.upload.paths) >= self._max_files:
            raise InputError("request_too_large", f"An upload may hold {self._max_files:,} pages.", "Split it.")
        name = _decoded(options[b"filename"]).replace("\\", "/").rpartition("/")[2]
        self.upload.file_names.append(name)
        self.upload.paths.append(self._folder / f"page {len(self.upload.paths) + 1}{safe_suffix(name)}")
        self._file = self.upload.paths[-1].open("wb")

    def _add_data(self, data: bytes, start: int, end: int) -> None:
        if self._file:
            self._file.write(data[start:end])
        elif len(self._value) + end - start > _MAX_FIELD_BYTES:
            raise _malformed(f'has more than {_MAX_FIELD_BYTES:,} bytes in its field "{self._field}"')
        else:
            self._value.extend(data[start:end])

    def _end_part(self) -> None:
        if self._file is None:
            self.upload.fields[self._field] = _decoded(bytes(self._value))
        self._value.clear()
        self.close_file()


def _decoded(text: bytes) -> str:
    try:
        return storable(text.decode())
    except UnicodeDecodeError:  # curl on Chinese Windows sends names in the system's code page
        return storable(text.decode("gb18030", "replace"))


def _malformed(cause: str) -> InputError:
    return InputError("bad_upload", f"The upload {cause}.", "Send it as `curl -F file=@contract.pdf` does.")
