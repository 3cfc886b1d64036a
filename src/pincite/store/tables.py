"""The schema. A change here needs a revision in `migrations/versions` and a new `schema.HEAD`.

Times are seconds since 1970 by the database's clock. Structured values are JSON text, which code alone reads.
"""

from sqlalchemy import ARRAY, BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, MetaData, Table, Text

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)
_Serial = BigInteger().with_variant(Integer, "sqlite")  # SQLite numbers rows only in a plain INTEGER key

documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("files", Text, nullable=False),  # blob keys of the source: one, or one for each photographed page
    Column("size", BigInteger, nullable=False),
    Column("origin", Text),  # a hash of a local file's path, so that asking about it again adds no row
    Column("status", Text, nullable=False),
    Column("error", Text),
    Column("parse_id", Text),
    Column("job_id", Text),
    Column("uses", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("used_at", Double, nullable=False),
    Index(None, "tenant", "sha256"),
    Index(None, "tenant", "created_at"),
    Index(None, "tenant", "parse_id"),
    Index(None, "used_at"),
)

collections = Table(
    "collections",
    metadata,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("used_at", Double, nullable=False),
    Index(None, "tenant", "name", unique=True),
)

collection_documents = Table(
    "collection_documents",
    metadata,
    Column("collection_id", Text, ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True),
    Column("document_id", Text, primary_key=True, index=True),
)

# A cache: the hashed terms of each document. `search_terms` inverts it, as a GIN index or as an FTS5 table.
search_entries = Table(
    "search_entries",
    metadata,
    Column("number", _Serial, primary_key=True),
    Column("document_id", Text, nullable=False, index=True, unique=True),
    Column("tenant", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("terms", ARRAY(BigInteger).with_variant(Text, "sqlite"), nullable=False),
    Index(None, "tenant", "version"),
)
SEARCH_TERMS_ON_SQLITE = (
    "CREATE VIRTUAL TABLE search_terms USING fts5"
    "(terms, content=search_entries, content_rowid=number, tokenize=ascii, detail=none, columnsize=0)",
    "CREATE TRIGGER search_terms_add AFTER INSERT ON search_entries BEGIN "
    "INSERT INTO search_terms (rowid, terms) VALUES (new.number, new.terms); END",
    "CREATE TRIGGER search_terms_remove AFTER DELETE ON search_entries BEGIN "
    "INSERT INTO search_terms (search_terms, rowid, terms) VALUES ('delete', old.number, old.terms); END",
)

parses = Table(
    "parses",
    metadata,
    Column("tenant", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("sha256", Text, nullable=False),
    Column("recipe", Text, nullable=False),  # the hash of source, parser version, OCR engine and settings
    Column("summary", Text, nullable=False),
    Column("has_warnings", Boolean, nullable=False),
    Column("made_at", Double, nullable=False),
    Index(None, "tenant", "sha256"),
)

shards = Table(
    "shards",
    metadata,
    Column("tenant", Text, primary_key=True),
    Column("parse_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("tier", Text, nullable=False),
    Column("span_start", Integer, nullable=False),
    Column("span_end", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
)

# Folders that may belong to nothing: those of deleted documents, and those whose writer may die before it commits.
loose_folders = Table(
    "loose_folders",
    metadata,
    Column("folder", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("parse_id", Text),
    Column("deleted", Boolean, nullable=False),
    Column("due_at", Double, nullable=False),
)

turns = Table(
    "turns",
    metadata,
    Column("number", _Serial, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("conversation_id", Text, nullable=False),
    Column("turn", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Index(None, "tenant", "conversation_id"),
)

turn_documents = Table(
    "turn_documents",
    metadata,
    Column("turn_number", _Serial, ForeignKey("turns.number", ondelete="CASCADE"), primary_key=True),
    Column("document_id", Text, primary_key=True, index=True),
)

jobs = Table(
    "jobs",
    metadata,
    Column("number", _Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("tenant", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("parent_id", Text, ForeignKey("jobs.id", ondelete="CASCADE"), index=True),
    Column("document_id", Text),
    Column("conversation_id", Text),
    Column("request", Text, nullable=False),
    Column("progress", Text, nullable=False),
    Column("result", Text),
    Column("error", Text),
    Column("step", Text),  # what is to be done next; null for a batch, whose rows do the work, and for an ended job
    Column("queue", Text),
    Column("attempts", Integer, nullable=False),  # at this step
    Column("lease", Text),  # the fencing token of the worker that holds the job
    Column("free_at", Double, nullable=False),  # when the lease or the wait before a retry ends
    Column("last_event", Integer, nullable=False),
    Column("webhook_url", Text),
    Column("webhook_attempts", Integer, nullable=False),
    Column("webhook_due_at", Double, index=True),
    Column("created_at", Double, nullable=False),
    Column("finished_at", Double, index=True),
    Column("name", Text),
    Column("search_text", Text),  # its questions; null for what the history leaves out: uploads, rows, and wiped jobs
    Index(None, "queue", "number"),
    Index(None, "tenant", "status"),
    Index(None, "tenant", "created_at"),
    Index(None, "conversation_id", "status"),
)

job_documents = Table(
    "job_documents",
    metadata,
    Column("job_id", Text, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("document_id", Text, primary_key=True, index=True),
)

job_events = Table(
    "job_events",
    metadata,
    Column("job_id", Text, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("data", Text, nullable=False),
)

sign_offs = Table(
    "sign_offs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("subject", Text, nullable=False),  # a hash of what the entry is about, the same in every job
    Column("kind", Text, nullable=False),
    Column("document_ids", Text, nullable=False),
    Column("sign_off", Text, nullable=False),
    Column("job_id", Text, ForeignKey("jobs.id", ondelete="SET NULL"), index=True),
    Column("address", Text, nullable=False),  # of the entry in that job
    Column("created_at", Double, nullable=False),
    Index(None, "tenant", "subject", unique=True),
    Index(None, "tenant", "created_at"),
)

sign_off_documents = Table(
    "sign_off_documents",
    metadata,
    Column("sign_off_id", Text, ForeignKey("sign_offs.id", ondelete="CASCADE"), primary_key=True),
    Column("document_id", Text, primary_key=True, index=True),
)

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    Column("tenant", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("body_hash", Text),
    Column("job_id", Text, ForeignKey("jobs.id", ondelete="CASCADE"), index=True),
    Column("expires_at", Double, nullable=False, index=True),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("sha256", Text, nullable=False, unique=True),
    Column("label", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("revoked_at", Double),
)

audit_log = Table(
    "audit_log",
    metadata,
    Column("number", _Serial, primary_key=True),
    Column("at", Double, nullable=False),
    Column("tenant", Text, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("target", Text, nullable=False),
    Index(None, "tenant", "number"),
)

# Every process adds to these, so that any server can report on all workers.
counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("label", Text, primary_key=True),
    Column("value", Double, nullable=False),
)
