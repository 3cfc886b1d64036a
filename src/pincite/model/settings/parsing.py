"""Settings of DocParser and its guards."""

from dataclasses import dataclass

from pincite.model.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class ParsingSettings:
    max_pages: int = setting(5000, "Most pages in one document.")
