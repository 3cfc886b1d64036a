"""A released home's rows, in Postgres, through `pincite migrate` and into the workers' search index."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import MetaData, func, insert, select, text

from pincite.store import schema, tables
from tests.service.cluster import checked
from tests.service.processes import eventually


@pytest.mark.services
def test_a_released_postgres_database_migrates_whole_and_is_indexed(celery):
    shutil.unpack_archive(Path(__file__).parents[1] / "library/homes/0.1.0.zip", celery.home)
    released, stored = MetaData(), {}
    with celery.database.write() as connection, closing(sqlite3.connect(celery.home / "pincite.db")) as home:
        connection.execute(text("DROP SCHEMA public CASCADE; CREATE SCHEMA public"))
        command.upgrade(schema.alembic_config(connection), "0001")
        released.reflect(connection, only=lambda name, _: name != "alembic_version")
        for table in released.sorted_tables:
            for row in home.execute(f"SELECT {', '.join(table.c.keys())} FROM {table.name}"):
                connection.execute(insert(table).values(row))
            stored[table] = set(connection.execute(select(table)))

    assert celery.run("migrate").returncode == 0
    with celery.database.read() as connection:
        assert {table: set(connection.execute(select(table))) for table in stored} == stored

    def indexed():
        with celery.database.read() as connection:
            return connection.scalar(select(func.count()).select_from(tables.search_entries))

    celery.worker("parse")
    eventually(lambda: indexed() == len(stored[released.tables["documents"]]) == 2)
    celery.serve()
    passages = checked(celery.client().get("/v1/search", params={"q": "deposit"}), 200)["passages"]
    assert ["USD 4,800" in passage["text"] for passage in passages[:2]] == [True, True]
