"""Web pages from the files in `templates/`. Every value is escaped, so a document's text stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from pincite.reports.formats import POLICY
from pincite.reports.text import Words, writable

_TEMPLATES = Environment(
    loader=PackageLoader("pincite.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def render_page(template: str, title: str, say: Words, **values: object) -> str:
    """`template` extends `page.html`, which has no script and nothing to fetch."""
    return writable(_TEMPLATES.get_template(template).render(title=title, say=say, policy=POLICY, **values))
