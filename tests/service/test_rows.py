"""The schema and the lease rules, on both databases."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text, update

from pincite.docparser.source import source_of
from pincite.model.document import DocumentRef
from pincite.model.errors import SetupError, UnavailableError
from pincite.model.job import JobRequest
from pincite.model.progress import ignore_progress
from pincite.model.settings import Settings
from pincite.pipeline.core import Pipeline
from pincite.store import schema, tables
from pincite.store.database import Database
from pincite.store.rows import audit, collections, documents, jobs, leases, search_entries
from pincite.store.rows.counters import Tally
from pincite.store.rows.keys import Caller
from pincite.workers.housekeeping import Housekeeping
from pincite.workers.leased_job import LeasedJob, LeaseLostError
from pincite.workers.runner import Runner
from tests.service.processes import eventually
from tests.service.samples import CONTRACT


class NoWaker:
    def wake(self, queue, count=1):
        pass


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.services)])
def settings(request):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None
    return Settings.load(database_url=url, retention_days=30)


@pytest.fixture
def database(settings):
    with closing(Database(settings)) as database:
        schema.migrate(database)
        yield database


def add_job(database, tenant="a"):
    with database.write(tenant) as connection:
        return jobs.add(connection, tenant, "check", JobRequest(), step="check")


def claim(database, seconds=60, last_tenant=""):
    with database.write() as connection:
        return leases.claim(connection, "questions", seconds, last_tenant)


def row(database, job_id, tenant="a"):
    with database.read() as connection:
        return jobs.get(connection, tenant, job_id)


def test_the_migrations_produce_the_tables_schema(database):
    assert ScriptDirectory.from_config(schema.alembic_config()).get_heads() == [schema.HEAD]
    with database.read() as connection:
        # `search_terms` is each engine's own inverted index, which SQLAlchemy does not describe.
        described = {"include_name": lambda name, *_: not (name or "").startswith("search_terms")}
        context = MigrationContext.configure(connection, opts={"compare_server_default": True, **described})
        assert compare_metadata(context, tables.metadata) == []
        for table in tables.metadata.sorted_tables:
            key = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]
    assert schema.migrate(database) == schema.HEAD


def test_a_new_home_is_stamped_and_a_newer_one_is_refused():
    with closing(Database(Settings.load())) as database:
        schema.ensure_current(database)
        assert schema.migrate(database) == schema.HEAD
        with database.write() as connection:
            connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        with pytest.raises(SetupError, match="Upgrade pincite"):
            schema.ensure_current(database)


def test_a_full_sqlite_database_says_so_and_keeps_what_it_had():
    with closing(Database(Settings.load())) as database:
        schema.ensure_current(database)
        job_id = add_job(database)
        with pytest.raises(UnavailableError, match="is full"), database.write() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 1")
            audit.record(connection, Caller("a", "local"), "x" * 100_000)
        assert row(database, job_id).status == "queued"


def test_racing_workers_never_claim_the_same_job(database):
    added = [add_job(database) for _ in range(30)]
    with ThreadPoolExecutor(6) as pool:
        claimed = [job.id for job in pool.map(lambda _: claim(database), range(40)) if job]
    assert sorted(claimed) == sorted(added)


def test_tenants_take_turns(database):
    for tenant in "aaabbc":
        add_job(database, tenant)
    order = [""]
    while job := claim(database, last_tenant=order[-1]):
        order.append(job.tenant)
    assert "".join(order) == "abcaba"


def test_only_the_latest_holder_can_write(database):
    job_id = add_job(database)
    stale, current = LeasedJob(database, claim(database, seconds=-1)), LeasedJob(database, claim(database))
    for leased, result in ((stale, "late"), (current, "right"), (stale, "later"), (current, "twice")):
        try:
            leased.commit(lambda connection, h=leased, r=result: jobs.end(connection, h.job, "succeeded", result=r))
        except LeaseLostError:
            assert result != "right"
    assert row(database, job_id).result == '"right"'


def test_a_job_that_kills_three_workers_fails(database, settings):
    job_id = add_job(database)
    for _ in range(3):
        assert claim(database, seconds=-1).id == job_id
    with closing(Pipeline(settings)) as pipeline:
        runner = Runner(pipeline, NoWaker(), Tally(database))
        assert runner.run_next("questions") and not runner.run_next("questions")
        runner.stop()
    assert (row(database, job_id).status, row(database, job_id).error.code) == ("failed", "worker_lost")


def test_using_a_collection_keeps_its_documents_from_retention(database):
    source = documents.StoredSource(name="a.txt", sha256="0", files=("a",), size=1)
    with database.write("a") as connection:
        member, collection = documents.add(connection, "a", source), collections.create(connection, "a", "room")
        collections.add_documents(connection, collection, [member])
        documents.change(connection, member, status="ready", used_at=0)
        connection.execute(update(tables.collections).values(used_at=0))
        assert [unused.id for unused in documents.unused_for(connection, 86400, 9)] == [member]
        collections.mark_used(connection, collection)
        assert documents.unused_for(connection, 86400, 9) == []


def test_housekeeping_removes_what_is_past_retention_or_was_never_committed(database, settings, tmp_path):
    def source(name):
        (tmp_path / name).write_text(CONTRACT + name)
        return source_of([tmp_path / name])

    with closing(Pipeline(settings)) as pipeline:
        old, new = (pipeline.ingest.add_local("a", source(n), again=False, on_progress=ignore_progress) for n in "on")
        pipeline.ingest.keep_source("a", source("its server died before the commit"))
        ended, waiting = add_job(database), add_job(database)
        long_ago = time.time() - 31 * 86400
        with database.write("a") as connection:
            jobs.cancel(connection, jobs.get(connection, "a", ended))
            connection.execute(update(tables.jobs).filter_by(id=ended).values(finished_at=long_ago))
            connection.execute(update(tables.jobs).values(created_at=long_ago))
            connection.execute(update(tables.loose_folders).values(due_at=long_ago))
            documents.change(connection, old.document_id, used_at=long_ago)
        with closing(Housekeeping(pipeline, NoWaker(), Tally(database), queues=())):
            eventually(lambda: len(list((settings.home / "files/a/sources").iterdir())) == 1)
        assert "45 days" in pipeline.document(new).text and pipeline.ingest.source(pipeline.row("a", new.document_id))
    with database.read() as connection:
        assert [document.id for document in documents.newest_first(connection, "a")] == [new.document_id]
        assert list(jobs.states(connection, [ended, waiting])) == [waiting]
        assert [(e.actor, e.target) for e in audit.latest(connection, "a", 5)] == [("retention", old.document_id)]


def test_an_entrys_own_row_and_the_inverted_index_agree(database):
    source = documents.StoredSource(name="a.txt", sha256="0", files=(), size=1)
    held, scope = ([2**40 - 1, 0x1F, 0, 0x1F0], [0x1F0, 0xF], []), search_entries.Scope("a", None, "1")
    with database.write("a") as connection:
        for terms in held:
            document_id = documents.add(connection, "a", source)
            documents.change(connection, document_id, parse_id="p", status="ready")
            search_entries.save(connection, DocumentRef(document_id, "a.txt", "p", "a"), "1", terms)
    with database.read() as connection:
        asked, numbers = [0x1F0, 0, 0x1, 0xF, 2**40 - 1, 2**39], search_entries.coverage(connection, scope).numbers
        expected = [[own for own, terms in zip(numbers, held, strict=True) if term in terms] for term in asked]
        assert list(map(sorted, search_entries.holders(connection, asked))) == expected
        assert list(map(sorted, search_entries.holders_among(connection, scope, asked, numbers))) == expected
        assert not any(map(len, search_entries.holders_among(connection, scope, asked, np.array([99]))))
