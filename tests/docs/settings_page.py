"""Writes docs/settings.md from the settings themselves: python -m tests.docs.settings_page"""

from dataclasses import MISSING, Field, fields
from pathlib import Path

from pincite.model.settings import Settings

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"
HEAD = """# Settings

A setting is read from `settings.toml` in the home (`max_pages = 8000`), then from its variable
(`PINCITE_MAX_PAGES=8000`), then from `Library(max_pages=8000)`. The later wins. In a variable, a list is
comma-separated or JSON, and a table is JSON.
"""


def _default(field: Field) -> str:
    value = field.default_factory() if field.default is MISSING else field.default
    return "" if value in (None, (), {}) else f"`{str(value).lower() if isinstance(value, bool) else value}`"


def render() -> str:
    parts = [HEAD]
    for group in reversed(Settings.__bases__):
        title = __import__(group.__module__, fromlist=["__doc__"]).__doc__.removeprefix("Settings of ").rstrip(".")
        rows = [f"| `PINCITE_{f.name.upper()}` | {_default(f)} | {f.metadata['meaning']} |" for f in fields(group)]
        parts.append(
            "\n".join(
                [
                    f"## {title[0].upper()}{title[1:]}",
                    "",
                    "| Variable | Default | Meaning |",
                    "|---|---|---|",
                    *rows,
                    "",
                ]
            )
        )
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
