"""How a search grows with the documents stored, on SQLite and on Postgres.

Parsing 10,000 files would take an hour. So 20 parts of the PDF are parsed, and each document is a copy of one of
them, with files of its own and a name of its own. Most terms are then common, which is the index's hard case.
Each size has a database of its own, and they are searched in turn, so that a drift in speed touches both.
Storing takes about a minute for each engine; with `--rooms FOLDER` it is done once, and later runs only search.
"""

import os
import random
import re
import shutil
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import fmean, median, quantiles

import numpy as np
import psutil

from benchmarks.results import Result
from pincite import Library
from pincite.language.folding import HAN, fold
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

FEW, MANY, SEARCHES = 1000, 10_000, 60
PARTS, CHARACTERS_A_PART, A_TRANSACTION = 20, 4000, 100
_A_QUERYS_WORDS = re.compile(rf"[{HAN}]{{10,16}}|(?:[A-Za-z]+ ){{6,10}}")
clock: Callable[[], float] = time.perf_counter


def embedded(options: Namespace, folder: Path) -> Iterator[Result]:
    yield from _results("SQLite", options, _kept(options, folder), lambda size: None)


def shared(options: Namespace, folder: Path) -> Iterator[Result]:
    folder = _kept(options, folder)
    with closing(Postgres(folder / "postgres" if options.rooms else None)) as server:

        def migrated(size: int) -> str:
            with closing(Database(Settings(database_url=(url := server.new_database(f"room{size}"))))) as database:
                schema.migrate(database)
            return url

        yield from _results("Postgres", options, folder, migrated)


def _kept(options: Namespace, folder: Path) -> Path:
    """Rooms of another version of the index would be indexed again by the first search."""
    return options.rooms.resolve() / VERSION if options.rooms else folder


def _results(engine: str, options: Namespace, folder: Path, url_of: Callable[[int], str | None]) -> Iterator[Result]:
    with ExitStack() as stack:
        copies, rooms = _Copies(options.pdf, folder), {}
        for size in (FEW, MANY):
            library = Library(folder / f"{engine}{size}", database_url=url_of(size), blob_url=str(copies.files))
            copies.fill(rooms.setdefault(size, stack.enter_context(library)), size)
            library.search(options.lookup)  # loads the models
        chance, times, found_first = random.Random(1), defaultdict(list), []
        before = psutil.Process().memory_info().rss
        for _ in range(SEARCHES):
            for collection in (None, "room"):
                part = chance.randrange(PARTS)
                words = copies.some_words(part, chance)
                for size, library in rooms.items():
                    name, started = _name(chance.randrange(part, size, PARTS)), clock()
                    found = library.search(f"{name}: {words}", collection=collection)
                    times[size, collection].append(clock() - started)
                    found_first.append(found.passages[0].document == f"{name}.txt")
        grown = (psutil.Process().memory_info().rss - before) / 2**20
    for collection, scope in ((None, "a tenant"), ("room", "a collection")):
        few, many = times[FEW, collection], times[MANY, collection]
        yield Result(f"Search of {scope}, {engine}: {MANY:,} against {FEW:,}", median(many), median(few), "s", 2)
        yield Result(f"Search of {scope}, {engine}: P95", quantiles(many, n=20)[-1], 0.3, "s allowed", 1)
    yield Result(f"Search, {engine}: the named document first", fmean(found_first), 1, "share", 0.8, True)
    yield Result(f"Search, {engine}: memory, against the cap", grown, Settings().memory_cap_mb, "MB", 1)


class _Copies:
    """The same documents for every room, so that all share one folder of files."""

    def __init__(self, pdf: Path, folder: Path) -> None:
        self._pdf, self._folder, self.files = pdf, folder, folder / "parts" / "files"

    def fill(self, library: Library, size: int) -> None:
        """Stores what the room lacks."""
        database, stored = library._pipeline.database, len(library.documents())
        for start in range(stored, size, A_TRANSACTION):
            with database.write() as connection:
                room = collections.find(connection, DEFAULT_TENANT, "room")
                room = room or collections.create(connection, DEFAULT_TENANT, "room")
                added = [self._copy(connection, number) for number in range(start, start + A_TRANSACTION)]
                collections.add_documents(connection, room, added)
        if stored < size and not database.is_sqlite:  # autovacuum would do it within a minute
            with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                connection.exec_driver_sql("VACUUM ANALYZE")

    def some_words(self, part: int, chance: random.Random) -> str:
        """All copies of the part hold them, so only a name tells which is meant."""
        text = (self._folder / f"{part}.txt").read_text(encoding="utf-8")
        return chance.choice(_A_QUERYS_WORDS.findall(text))

    @cached_property
    def _parts(self) -> list:
        parts = []
        with Library(self.files.parent) as library:
            text, pipeline = library.parse(self._pdf, fingerprints=False).text, library._pipeline
            for number in range(PARTS):
                start, file = number * (len(text) - CHARACTERS_A_PART) // PARTS, self._folder / f"{number}.txt"
                file.write_text(text[start : start + CHARACTERS_A_PART], encoding="utf-8")
                row = pipeline.row(DEFAULT_TENANT, library.add(file).document_id)
                parts.append((row, fields_of(pipeline.questions.shards.open([row.ref])[0])))
        return parts

    def _copy(self, connection, number: int) -> str:
        (row, fields), name, parse_id = self._parts[number % PARTS], _name(number), f"{number:032x}"
        original, copy = (self.files / parse_folder(DEFAULT_TENANT, own) for own in (row.parse_id, parse_id))
        if not copy.exists():
            shutil.copytree(original, copy, copy_function=os.link)
        document_id = documents.add(connection, DEFAULT_TENANT, source := replace(row.source, name=f"{name}.txt"))
        documents.change(connection, document_id, parse_id=parse_id, status="ready")
        named = term_keys(terms(fold(name)))
        fields = fields | {field: np.append(fields[field], named) for field in ("name", "anywhere")}
        hashes = [term for field, keys in fields.items() for term in hashed(DEFAULT_TENANT, field, keys)]
        search_entries.save(connection, DocumentRef(document_id, source.name, parse_id), VERSION, hashes)
        return document_id


def _name(number: int) -> str:
    chance = random.Random(number)
    return f"{''.join(chance.choices('bdfgklmnprtvz', k=8)).title()} {chance.randrange(2015, 2026)}"
