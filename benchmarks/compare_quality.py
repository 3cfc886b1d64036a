"""Quality of comparisons.

    python benchmarks/compare_quality.py pairs PAIRS.json
    python benchmarks/compare_quality.py seeded CONTRACT... [--rounds N] [--formats docx pdf]

`pairs` checks a list of {"id", "old", "new", "differences": [{"old", "new", "nature"}]}, with paths relative to it.
`seeded` saves each contract afresh, makes known edits in a copy, and compares the two. An edit is recalled if a
change at its place has the right nature or kind. A change is precise if it stands at an edit, and does not call a
renumbering, a split or a merge substantive.
"""

import argparse
import html
import json
import random
import re
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from pathlib import Path

import docx
import pymupdf
from rapidfuzz.distance import Indel

from pincite import Library
from pincite.language.folding import fold
from pincite.model.comparison import Change

SWAPS = {
    "digits": [
        (
            r"(?<=[a-z\u4e00-\u9fff] )\d+(?= ?[%a-z\u4e00-\u9fff])|(?<=[a-z] \()\d+(?=\) [a-z]+s\b)|(?<=[$为的])\d+",
            lambda m: str(int(m[0]) + 7),
        )
    ],
    "number words": [(r"\b(?:two|three|five|ten|thirty|sixty)\b", "nine"), ("[二三五十](?=[日天年个份])", "九")],
    "negation": [
        (r"\b(shall|will|may)\b(?! not)", r"\1 not"),
        (r"\bnot ", ""),
        ("(?<![供相响不对])应", "不应"),
        ("不得", "得"),
    ],
    "modal": [(r"\bshall\b", "may"), (r"\bmay\b", "shall"), ("应当", "可以"), ("可以", "应当")],
    "party": [
        (r"\b(?:Company|Customer|Supplier|Buyer|Licensee|Fund)\b", "Guarantor"),
        ("甲方", "乙方"),
        ("承包人", "发包人"),
    ],
}
HARMLESS = {"renumbered", "split", "merged"}


@dataclass(eq=False)
class Line:
    """A paragraph, or a table row with tabs between its cells."""

    text: str
    is_row: bool = False


@dataclass
class Seed:
    kind: str
    old: list[Line] = field(default_factory=list)
    new: list[Line] = field(default_factory=list)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def check_pairs(library: Library, file: Path) -> None:
    for pair in json.loads(file.read_text(encoding="utf-8")):
        [row] = library.compare(file.parent / pair["old"], file.parent / pair["new"]).comparisons
        reported = understated = 0
        for difference in pair["differences"]:
            found = [change for change in row.changes if shows(change, difference)]
            less = difference["nature"] == "substantive" and not any(c.nature == "substantive" for c in found)
            reported, understated = reported + bool(found), understated + less
            if less or not found:
                print("  missed:", difference)
        natures = dict(Counter(change.nature for change in row.changes))
        print(f"{pair['id']}: {reported} of {len(pair['differences'])} reported, {understated} understated; {natures}")


def shows(change: Change, difference: dict[str, str | None]) -> bool:
    sides = ((difference["old"], change.old), (difference["new"], change.new))
    return any(quote and cited and letters(quote) in letters(cited.cited_text) for quote, cited in sides)


def lines_of(library: Library, file: Path) -> list[Line]:
    document, lines = library.parse(file), list[Line]()
    for before, section in zip((None, *document.sections), document.sections, strict=False):
        if section.section_type in ("furniture", "footnote"):
            continue
        if section.rows:
            cells = ([" ".join(document.text[c.start : c.end].split()) for c in row.cells] for row in section.rows)
            lines += [Line("\t".join(row), is_row=True) for row in cells if any(row)]
        elif lines and before and "\n" not in document.text[before.end : section.start]:
            lines[-1].text += " " + " ".join(section.text_content.split())
        else:
            lines.append(Line(" ".join(section.text_content.split())))
    return lines


class Editor:
    def __init__(self, base: list[Line], chance: random.Random) -> None:
        self.base, self.chance, self.seeds = base, chance, list[Seed]()
        self.copies = {line: Line(line.text, line.is_row) for line in base}
        self.lines, self.used = list(self.copies.values()), set[int]()
        self.counts = Counter(letters(line.text)[8:] for line in base)

    def edit(self) -> None:
        for kind in [*SWAPS, *SWAPS, "row"]:
            self.swap(kind)
        self.delete("deleted", lambda line: not line.is_row)
        self.delete("deleted row", lambda line: line.is_row)
        self.move()
        self.split()
        self.merge()
        self.renumber()

    def pick(self, fits: Callable[[Line], object]) -> Line | None:
        """Never beside another edit, and never text that stands twice: either would make the truth ambiguous."""
        free = [at for at, line in enumerate(self.base[:-1]) if not self.used & {at - 2, at - 1, at, at + 1, at + 2}]
        self.chance.shuffle(free)
        for at in free:
            line = self.base[at]
            if len(line.text.encode()) > 40 and self.counts[letters(line.text)[8:]] == 1 and fits(line):
                self.used.add(at)
                return line
        return None

    def swap(self, kind: str) -> None:
        rules = SWAPS["digits"] if kind == "row" else SWAPS[kind]
        for pattern, replacement in self.chance.sample(rules, len(rules)):
            body = re.compile(pattern)
            if line := self.pick(lambda line, body=body: body.search(line.text, 9) and (kind != "row" or line.is_row)):
                found = self.chance.choice(list(body.finditer(line.text, 9)))
                words = replacement(found) if callable(replacement) else found.expand(replacement)
                self.copies[line].text = line.text[: found.start()] + words + line.text[found.end() :]
                self.seeds.append(Seed(kind, [line], [self.copies[line]]))
                return

    def delete(self, kind: str, fits: Callable[[Line], object]) -> None:
        if line := self.pick(fits):
            self.lines.remove(self.copies[line])
            self.seeds.append(Seed(kind, [line]))

    def move(self) -> None:
        line = self.pick(lambda line: not line.is_row)
        at = self.base.index(line) if line else 0
        if line and (before := self.pick(lambda other: not other.is_row and abs(self.base.index(other) - at) > 5)):
            self.lines.remove(self.copies[line])
            self.lines.insert(self.lines.index(self.copies[before]), self.copies[line])
            self.seeds.append(Seed("moved", [line], [self.copies[line]]))

    def split(self) -> None:
        stop = re.compile(r"(?<=[a-z]{4}\.) (?=[A-Z].{30})|(?<=。)(?=.{12})")
        if line := self.pick(lambda line: not line.is_row and stop.search(line.text, 45)):
            first, found = self.copies[line], stop.search(line.text, 45)
            first.text, second = line.text[: found.start()], Line(line.text[found.end() :])
            self.lines.insert(self.lines.index(first) + 1, second)
            self.seeds.append(Seed("split", [line], [first, second]))

    def merge(self) -> None:
        def fits(line: Line) -> bool:
            return not (line.is_row or self.base[self.base.index(line) + 1].is_row) and line.text[-1] in ".。"

        if line := self.pick(fits):
            after = self.base[self.base.index(line) + 1]
            self.copies[line].text += " " + after.text
            self.lines.remove(self.copies[after])
            self.seeds.append(Seed("merged", [line, after], [self.copies[line]]))

    def renumber(self) -> None:
        """Give a clause and its later siblings the next number, in their labels and in references to them."""
        labels = [found for line in self.lines if (found := re.match(r"(?:Section )?(\d+)\.(\d+)\b", line.text))]
        if not labels:
            return
        article, first = self.chance.choice(labels).groups()
        known = {found[2] for found in labels if found[1] == article and int(found[2]) >= int(first)}
        number = re.compile(rf"(^|Sections? |第 ?){article}\.(\d+)(?!\d)")
        for original, line in self.copies.items():
            text = number.sub(
                lambda m: f"{m[1]}{article}.{int(m[2]) + 1:0{len(m[2])}}" if m[2] in known else m[0], line.text
            )
            if text != line.text and line in self.lines and not line.is_row:
                line.text = text
                if not any(line in seed.new for seed in self.seeds):
                    self.seeds.append(Seed("renumbered", [original], [line]))


def save(lines: list[Line], path: Path) -> Path:
    if path.suffix == ".txt":
        path.write_text("".join(line.text + "\n" * (2 - line.is_row) for line in lines), encoding="utf-8")
        return path
    document, markup = docx.Document(), []
    for is_row, group in groupby(lines, key=lambda line: line.is_row):
        rows = [line.text.split("\t") for line in group]
        if path.suffix == ".pdf":
            cells = ["".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in rows]
            table = f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"
            markup += [table] if is_row else [f"<p>{html.escape(row[0])}</p>" for row in rows]
        elif is_row:
            table = document.add_table(0, max(map(len, rows)))
            for row in rows:
                for cell, text in zip(table.add_row().cells, row, strict=False):
                    cell.text = text
        else:
            for row in rows:
                document.add_paragraph(row[0])
    if path.suffix == ".pdf":
        style = "table { border-collapse: collapse; width: 100% } td { border: 0.6pt solid black; padding: 4pt }"
        page, writer = pymupdf.paper_rect("a4"), pymupdf.DocumentWriter(str(path))
        story = pymupdf.Story("".join(markup), user_css=style)
        story.write(writer, lambda *_: (page, page + (72, 72, -72, -72), None))  # noqa: RUF005
        writer.close()
        with pymupdf.open(path) as pdf:
            printed = unicodedata.normalize("NFKC", "".join(sheet.get_text() for sheet in pdf))  # opens ligatures
        if len(letters(printed)) < sum(len(letters(line.text)) for line in lines):
            raise SystemExit("This contract cannot be saved as PDF here: a table row is taller than a page.")
    else:
        document.save(str(path))
    return path


def places(lines: list[Line], text: str) -> dict[Line, range]:
    """Where each line stands in the parsed text, which may have other breaks and ligatures."""
    offsets = [at for at, char in enumerate(text) if char.isalnum()]
    wanted, parsed = "".join(letters(line.text) for line in lines), letters(text)
    moved = list(range(len(wanted)))
    if wanted != parsed:
        for step in Indel.opcodes(wanted, parsed):
            size = step.src_end - step.src_start
            moved[step.src_start : step.src_end] = [step.dest_start + n * (step.tag == "equal") for n in range(size)]
    ends = list(accumulate(len(letters(line.text)) for line in lines))
    at = [offsets[min(position, len(offsets) - 1)] for position in [*moved, len(parsed)]]
    return {line: range(at[a], at[b - 1] + 1) for line, a, b in zip(lines, [0, *ends], ends, strict=False)}


def is_recalled(seed: Seed, changes: list[Change]) -> bool:
    if seed.kind == "renumbered":
        return any(edit.nature == "numbering" for change in changes for edit in change.edits)
    if seed.kind in ("moved", "split", "merged"):
        return any(change.kind == seed.kind for change in changes)
    return any(change.nature == "substantive" for change in changes)


def check_seeded(library: Library, files: list[Path], rounds: int, folder: Path, formats: list[str]) -> None:
    seeded, recalled, reported, precise, undone = Counter[str](), Counter[str](), 0, 0, 0
    for file in files:
        base = lines_of(library, file)
        old = library.parse(save(base, folder / f"base.{formats[0]}"))
        old_places = places(base, old.text)
        for number in range(rounds):
            editor = Editor(base, random.Random(f"{file.name} {number}"))
            editor.edit()
            new = library.parse(save(editor.lines, folder / f"edited.{formats[1]}"))
            new_places = places(editor.lines, new.text)
            changes = library.compare(old, new).comparisons[0].changes
            explained: set[int] = set()
            for seed in editor.seeds:
                spans = ([old_places[line] for line in seed.old], [new_places[line] for line in seed.new])
                found = [change for change in changes if stands_at(change, *spans)]
                explained |= {id(c) for c in found if seed.kind not in HARMLESS or c.nature != "substantive"}
                if seed.kind in ("split", "merged") and "pdf" in formats:
                    continue  # a PDF states no paragraphs, so these are only line breaks, and not counted
                seeded[seed.kind] += 1
                recalled[seed.kind] += (hit := is_recalled(seed, found))
                if not hit and seed.kind == "merged" and "\n" in new.text[spans[1][0].start : spans[1][0].stop]:
                    undone += 1
                elif not hit:
                    print(f"  missed in {file.name}: {seed.kind} {seed.old[0].text[:50]!r}", *map(described, found))
            for change in (change for change in changes if id(change) not in explained):
                print(f"  extra in {file.name}: {described(change)}")
            reported, precise = reported + len(changes), precise + len(explained)
    print(", ".join(f"{kind} {recalled[kind]}/{count}" for kind, count in seeded.items()))
    print(f"recall {recalled.total() / seeded.total():.4f} of {seeded.total()} edits")
    print(f"{undone} of the {seeded.total() - recalled.total()} misses are merges that the parser divided again")
    print(f"precision {precise / reported:.4f} of {reported} changes")


def described(change: Change) -> str:
    edits = [(edit.old[:50], edit.new[:50]) for edit in change.edits if edit.nature == change.nature]
    return f"{change.kind} {change.nature} {edits[:3]}"


def stands_at(change: Change, old: list[range], new: list[range]) -> bool:
    sides = ((change.old, old), (change.new, new))
    return any(cited and cited.start < span.stop and span.start < cited.end for cited, spans in sides for span in spans)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["pairs", "seeded"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=2, help="edited copies of each contract")
    parser.add_argument("--formats", nargs=2, choices=["docx", "pdf", "txt"], default=["docx"] * 2, help="of the two")
    parser.add_argument("--home", type=Path, help="keep parses here between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Library(arguments.home or Path(folder, "home")) as library:
        if arguments.measure == "pairs":
            check_pairs(library, arguments.files[0])
        else:
            check_seeded(library, arguments.files, arguments.rounds, Path(folder), arguments.formats)


if __name__ == "__main__":
    main()
