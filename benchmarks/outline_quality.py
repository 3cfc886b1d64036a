"""F1 of the outline's top two levels against expected headings.

Usage: python benchmarks/outline_quality.py OUTLINES.json [--documents FOLDER] [--use fitted|"held out"] [--misses]

The file lists {"doc": a path, "headings": [{"level", "text", "page", "optional"?}]}. In place of "headings" it may hold
"level1", "level2" and "optional" as checksums, as `outlines.json` beside this script does. A heading is right when its
page, level and words (letters and digits) are. Optional headings count neither way.
"""

import argparse
import json
import zlib
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

from pincite.docparser.parser import DocParser
from pincite.docparser.source import source_of
from pincite.language.folding import fold
from pincite.model.settings import Settings


def checksum(page: int | None, text: str) -> str:
    return f"{zlib.crc32(repr((page, ''.join(filter(str.isalnum, fold(text))))).encode()):08x}"


def labels_of(expected: dict[str, Any]) -> tuple[Counter[tuple[str, int]], set[str]]:
    """The headings that are wanted, with their levels, and the optional ones."""
    if "headings" not in expected:
        wanted = Counter((each, level) for level in (1, 2) for each in expected[f"level{level}"].split())
        return wanted, set(expected["optional"].split())
    listed = [(checksum(each["page"], each["text"]), each) for each in expected["headings"]]
    wanted = Counter((key, each["level"]) for key, each in listed if not each.get("optional"))
    return wanted, {key for key, each in listed if each.get("optional")}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("outlines", type=Path)
    options.add_argument("--documents", type=Path, help="where the documents are, if not beside the file")
    options.add_argument("--use")
    options.add_argument("--misses", action="store_true")
    arguments = options.parse_args()
    parser, scores = DocParser(Settings.load()), []
    for expected in json.loads(arguments.outlines.read_text(encoding="utf-8")):
        if arguments.use and expected.get("use") != arguments.use:
            continue
        parse = parser.parse(source_of([(arguments.documents or arguments.outlines.parent) / expected["doc"]]))
        wanted, optional = labels_of(expected)
        sections = [(checksum(section.page, section.text_content), section) for section in parse.sections]
        found = Counter(
            (key, section.level)
            for key, section in sections
            if section.section_type in ("title", "attachment") and section.level <= 2
            if key not in optional or (key, section.level) in wanted
        )
        scores.append(2 * (found & wanted).total() / (found.total() + wanted.total()))
        print(f"{expected['doc']}: F1 {scores[-1]:.3f}, {found.total()} found, {wanted.total()} expected")
        words = {key: section.text_content[:40] for key, section in sections}
        for name, wrong in (("missed", wanted - found), ("extra", found - wanted)) if arguments.misses else ():
            print(f"  {name}:", "; ".join(f"{level} {words.get(key, key)}" for key, level in wrong))
    print(f"mean F1 {mean(scores):.3f}")


if __name__ == "__main__":
    main()
