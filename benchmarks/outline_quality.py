"""F1 of the outline's top two levels against a file of expected headings.

Usage: python benchmarks/outline_quality.py OUTLINES.json

The file lists {"doc": path relative to it, "headings": [{"level", "text", "page", "optional"?}]}. A heading is right
when its page, level and words (letters and digits) are. Optional headings count neither way.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from pincite.docparser.parser import DocParser
from pincite.docparser.source import source_of
from pincite.language.folding import fold
from pincite.model.settings import Settings


def words(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def main(outlines: Path) -> None:
    parser = DocParser(Settings.load())
    for expected in json.loads(outlines.read_text(encoding="utf-8")):
        parse = parser.parse(source_of([outlines.parent / expected["doc"]]))
        optional = {(each["page"], words(each["text"])) for each in expected["headings"] if each.get("optional")}
        wanted = Counter(
            (each["page"], words(each["text"]), each["level"])
            for each in expected["headings"]
            if not each.get("optional")
        )
        found = Counter(
            (section.page, words(section.text_content), section.level)
            for section in parse.sections
            if section.section_type in ("title", "attachment")
            and section.level <= 2
            and (section.page, words(section.text_content)) not in optional
        )
        f1 = 2 * (found & wanted).total() / (found.total() + wanted.total())
        print(f"{expected['doc']}: F1 {f1:.3f}, {found.total()} found, {wanted.total()} expected")
        print("  missed:", *(wanted - found), "\n  extra:", *(found - wanted))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
