"""Sign-offs, and the names and searchable words of jobs."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_WORK_WITH_DOCUMENTS = sa.text("""
    SELECT number, request FROM jobs
    WHERE parent_id IS NULL AND type != 'upload' AND (
        id IN (SELECT parent_id FROM jobs WHERE coalesce(error, '') NOT LIKE :deleted)
        OR type NOT IN ('compare', 'grid', 'review') AND coalesce(error, '') NOT LIKE :deleted
    )
""").bindparams(deleted='{"code":"document_deleted"%')


def upgrade() -> None:
    op.create_table(
        "sign_offs",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("document_ids", sa.Text(), nullable=False),
        sa.Column("sign_off", sa.Text(), nullable=False),
        sa.Column("job_id", sa.Text(), nullable=True),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name="fk_sign_offs_job_id", ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id", name="pk_sign_offs"),
    )
    op.create_index("ix_sign_offs_job_id", "sign_offs", ["job_id"])
    op.create_index("ix_sign_offs_tenant_subject", "sign_offs", ["tenant", "subject"], unique=True)
    op.create_index("ix_sign_offs_tenant_created_at", "sign_offs", ["tenant", "created_at"])
    op.create_table(
        "sign_off_documents",
        sa.Column("sign_off_id", sa.Text(), nullable=False),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sign_off_id"], ["sign_offs.id"], name="fk_sign_off_documents_sign_off_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sign_off_id", "document_id", name="pk_sign_off_documents"),
    )
    op.create_index("ix_sign_off_documents_document_id", "sign_off_documents", ["document_id"])
    op.add_column("jobs", sa.Column("name", sa.Text(), nullable=True))
    op.add_column("jobs", sa.Column("search_text", sa.Text(), nullable=True))
    connection = op.get_bind()
    if rows := [{"number": n, "words": _words(request)} for n, request in connection.execute(_WORK_WITH_DOCUMENTS)]:
        connection.execute(sa.text("UPDATE jobs SET search_text = :words WHERE number = :number"), rows)


def _words(request: str) -> str:
    asked = json.loads(request)
    return "\n".join([asked.get("question") or "", *asked.get("questions", ())]).casefold()
