"""Collections, and the search index. The index starts empty, and is filled from the stored parses."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ON_SQLITE = (
    "CREATE VIRTUAL TABLE search_terms USING fts5"
    "(terms, content=search_entries, content_rowid=number, tokenize=ascii, detail=none, columnsize=0)",
    "CREATE TRIGGER search_terms_add AFTER INSERT ON search_entries BEGIN "
    "INSERT INTO search_terms (rowid, terms) VALUES (new.number, new.terms); END",
    "CREATE TRIGGER search_terms_remove AFTER DELETE ON search_entries BEGIN "
    "INSERT INTO search_terms (search_terms, rowid, terms) VALUES ('delete', old.number, old.terms); END",
)
# Every search would read through GIN's list of pending entries, once for each term.
_ON_POSTGRES = ("CREATE INDEX search_terms ON search_entries USING gin (terms) WITH (fastupdate = off)",)


def upgrade() -> None:
    op.create_table(
        "collections",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("used_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_collections"),
    )
    op.create_index("ix_collections_tenant_name", "collections", ["tenant", "name"], unique=True)
    op.create_table(
        "collection_documents",
        sa.Column("collection_id", sa.Text(), nullable=False),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection_id"], ["collections.id"], name="fk_collection_documents_collection_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("collection_id", "document_id", name="pk_collection_documents"),
    )
    op.create_index("ix_collection_documents_document_id", "collection_documents", ["document_id"])
    op.create_table(
        "search_entries",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("terms", sa.ARRAY(sa.BigInteger()).with_variant(sa.Text(), "sqlite"), nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_search_entries"),
    )
    op.create_index("ix_search_entries_document_id", "search_entries", ["document_id"], unique=True)
    op.create_index("ix_search_entries_tenant_version", "search_entries", ["tenant", "version"])
    op.create_index("ix_documents_tenant_parse_id", "documents", ["tenant", "parse_id"])
    for statement in _ON_SQLITE if op.get_bind().dialect.name == "sqlite" else _ON_POSTGRES:
        op.execute(statement)
