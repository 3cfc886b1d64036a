"""Settings of DocParser and its guards."""

from pincite.model.settings.base import group, setting


@group
class ParsingSettings:
    max_pages: int = setting(5000, "Most pages in one document.")
    max_file_mb: int = setting(1024, "Largest file, in megabytes.")
    max_characters: int = setting(30_000_000, "Most characters of text in one document.")
    parse_timeout: float = setting(300.0, "Seconds that reading a file may go on without progress.")
    parse_memory_mb: int = setting(4096, "Most memory for each process that reads a file, in megabytes (Linux only).")
    label_patterns: tuple[str, ...] = setting(
        (), r"More heading labels, each KIND=REGEX with one group for the number: `chapter=Lot (\d+)`."
    )
    refuse_many_signatures: bool = setting(
        False, "Refuse, instead of warning about, more than 3 signature blocks on a page or 10 in a document."
    )
