"""A result as a file."""

from pincite.model.answer import Answer
from pincite.model.brief import Brief
from pincite.model.comparison import ComparedDocument, Comparison, Grid
from pincite.model.errors import NotFoundError
from pincite.model.parse import Parse
from pincite.model.review import Review
from pincite.pipeline.core import Pipeline
from pincite.reports import render_report


def report(pipeline: Pipeline, tenant: str, result: Answer | Brief | Comparison | Grid | Review, name: str) -> bytes:
    """The file that `name` asks for by its suffix."""

    def base_of(row: ComparedDocument) -> Parse | None:
        assert isinstance(result, Comparison)
        try:
            base = pipeline.ref(tenant, result.base_id, row.base_parse_id)
        except NotFoundError:  # deleted since; the changes still quote all that differs
            return None
        return pipeline.questions.shards.open([base])[0].parse

    return render_report(result, name, base_of)
