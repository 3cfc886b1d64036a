"""How a search grows with the documents stored, on SQLite and on Postgres.

Parsing 10,000 files would take an hour. So 20 parts of the PDF are parsed, and each document is a copy of one of
them, with files of its own and a name of its own. Most terms are then common, which is the index's hard case.
"""

import os
import random
import shutil
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median, quantiles

import numpy as np
import psutil

from benchmarks.results import Result
from pincite import Library
from pincite.language.folding import fold
from pincite.language.terms import terms
from pincite.model.document import DEFAULT_TENANT, DocumentRef
from pincite.model.settings import Settings
from pincite.shards.keywords import term_keys
from pincite.shards.search_terms import VERSION, fields_of, hashed
from pincite.store import schema
from pincite.store.database import Database
from pincite.store.files.parse_file import parse_folder
from pincite.store.rows import collections, documents, search_entries
from tests.service.processes import Postgres

FEW, MANY, SEARCHES = 1000, 10_000, 40
PARTS, CHARACTERS_A_PART = 20, 4000
clock: Callable[[], float] = time.perf_counter


def embedded(options: Namespace, folder: Path) -> Iterator[Result]:
    yield from _results("SQLite", options, folder, None)


def shared(options: Namespace, folder: Path) -> Iterator[Result]:
    with closing(Postgres()) as server:
        with closing(Database(Settings(database_url=(url := server.new_database())))) as database:
            schema.migrate(database)
        yield from _results("Postgres", options, folder, url)


def _results(engine: str, options: Namespace, folder: Path, url: str | None) -> Iterator[Result]:
    with Library(folder / "home", database_url=url) as library:
        room, times = _Room(library, library.parse(options.pdf, fingerprints=False).text, folder), {}
        library.delete(options.pdf)
        room.grow_to(FEW)
        library.search(options.lookup)
        before = psutil.Process().memory_info().rss
        for size in (FEW, MANY):
            room.grow_to(size)
            for collection in (None, "room"):
                times[size, collection] = [room.time_search(options.lookup, collection) for _ in range(SEARCHES)]
        grown = (psutil.Process().memory_info().rss - before) / 2**20
    for collection, scope in ((None, "a tenant"), ("room", "a collection")):
        few, many = times[FEW, collection], times[MANY, collection]
        yield Result(f"Search of {scope}, {engine}: {MANY:,} against {FEW:,}", median(many), median(few), "s", 2)
        yield Result(f"Search of {scope}, {engine}: P95", quantiles(many, n=20)[-1], 0.3, "s allowed", 1)
    yield Result(f"Search, {engine}: the named document first", fmean(room.found_first), 1, "share", 0.8, True)
    yield Result(f"Search, {engine}: memory, against the cap", grown, Settings().memory_cap_mb, "MB", 1)


class _Room:
    def __init__(self, library: Library, text: str, folder: Path) -> None:
        self._library, self._pipeline, self._files = library, library._pipeline, folder / "home" / "files"
        self._chance, self._names, self._parts = random.Random(0), list[str](), []
        self.found_first: list[bool] = []
        for number in range(PARTS):
            start = number * (len(text) - CHARACTERS_A_PART) // PARTS
            (file := folder / f"{number}.txt").write_text(text[start : start + CHARACTERS_A_PART], encoding="utf-8")
            row = self._pipeline.row(DEFAULT_TENANT, library.add(file).document_id)
            self._parts.append((row, fields_of(self._pipeline.questions.shards.open([row.ref])[0])))
        with self._pipeline.database.write() as connection:
            self._collection = collections.create(connection, DEFAULT_TENANT, "room")

    def grow_to(self, size: int) -> None:
        while len(self._names) < size:
            with self._pipeline.database.write() as connection:
                collections.add_documents(connection, self._collection, [self._copy(connection) for _ in range(100)])

    def time_search(self, question: str, collection: str | None) -> float:
        name = self._chance.choice(self._names)
        started = clock()
        found = self._library.search(f"{name}: {question}", collection=collection)
        seconds = clock() - started
        self.found_first.append(found.passages[0].document == f"{name}.txt")
        return seconds

    def _copy(self, connection) -> str:
        row, fields = self._chance.choice(self._parts)
        party = "".join(self._chance.choices("bdfgklmnprtvz", k=8)).title()
        self._names.append(name := f"{party} {self._chance.randrange(2015, 2026)}")
        source, parse_id = replace(row.source, name=f"{name}.txt"), self._chance.randbytes(16).hex()
        folders = (self._files / parse_folder(DEFAULT_TENANT, own) for own in (row.parse_id, parse_id))
        shutil.copytree(*folders, copy_function=os.link)
        document_id = documents.add(connection, DEFAULT_TENANT, source)
        documents.change(connection, document_id, parse_id=parse_id, status="ready")
        named = term_keys(terms(fold(name)))
        fields = fields | {field: np.union1d(fields[field], named) for field in ("name", "anywhere")}
        hashes = [term for field, keys in fields.items() for term in hashed(DEFAULT_TENANT, field, keys)]
        search_entries.save(connection, DocumentRef(document_id, source.name, parse_id), VERSION, hashes)
        return document_id
