"""Look one label or heading up, inside given stretches of documents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from pincite.language import lexicon
from pincite.language.folding import fold, is_chinese
from pincite.language.labels import Label, find_labels, leading_label
from pincite.model.document import Section
from pincite.router.route import Target
from pincite.shards.tree import Tree

# For each kind of label asked for, the kinds that may bear it, best first.
_BEARERS: dict[str, list[tuple[str, ...]]] = {
    "volume": [("volume",)],
    "part": [("part",)],
    "chapter": [("chapter",)],
    "section": [("section",)],
    "article": [("article",), ("clause", "row"), ("item",)],
    "clause": [("clause", "section", "article"), ("row",)],
    "item": [("item", "clause", "row")],
    "attachment": [("attachment",)],
}
_ENGLISH_BEARERS: list[tuple[str, ...]] = [("section",), ("clause", "article"), ("row",), ("item",)]
_MOST_NEAREST = 3
_SPACED_DOT = re.compile(r"(?<=^\d)[.．] +(?=\d+ )|(?<=^\d\d)[.．] +(?=\d+ )")  # 24. 5
_LINE = re.compile(r"[^\n]+")


def find_label(label: Label, scopes: Sequence[Target]) -> list[Target]:
    found = [target for scope in scopes for target in _in_scope(label, scope)]
    if label.kind == "attachment":
        # A file of its own is the attachment; the main document's page with that label is only its placeholder.
        found = [scope for scope in scopes if scope.section < 0 and _names_file(label, scope)] or found
    for item in label.items:
        limb = Label(0, 0, "item", item)
        found = [target for scope in found for target in _in_scope(limb, scope) or _inline_limb(item, scope)]
    return found


def find_unlisted(label: Label, scopes: Sequence[Target]) -> list[Target]:
    """A place that the outline has missed, from the line that begins with its label to the next of its style."""
    found = []
    for scope in scopes if not label.items else ():
        tree = scope.document.tree
        lines = [
            (line.start(), own)
            for line in _LINE.finditer(tree.text, scope.start, scope.end)
            if (own := leading_label(_SPACED_DOT.sub(".", line[0], 1))) and own.style == (label.style or "1.1")
            if tree.sections[tree.at(line.start())].section_type != "furniture"
        ]
        ends = [*(start for start, _ in lines[1:]), scope.end]
        own_lines = [(start, end) for (start, own), end in zip(lines, ends, strict=False) if own.number == label.number]
        # A list of contents has the label too, with nothing under it.
        for start, end in sorted(own_lines, key=lambda span: span[0] - span[1])[:1]:
            found.append(Target(scope.document, start, end, tree.at(start)))
    return found


def find_titled(heading: re.Pattern[str], scopes: Sequence[Target], whole: bool = False) -> list[Target]:
    """The outermost sections whose heading matches. `whole` also takes the level under a matching chapter."""
    found: list[Target] = []
    for scope in scopes:
        tree = scope.document.tree
        matches = [
            section
            for section, title in tree.titles.items()
            if scope.start <= tree.sections[section].start < scope.end
            and len(title) < 60
            and heading.search(title.replace(" ", "") if not title.isascii() else title)
        ]
        # The forms for bidders to fill in repeat the names of the parts that they answer.
        matches = [s for s in matches if not _is_in_forms(tree, s)] or matches
        top = min((tree.sections[section].level for section in matches), default=0)
        for section in matches:
            target = _target(scope, section)
            outermost = not any(other.holds(target.document, target.start) for other in found)
            if outermost and tree.sections[section].level <= top + (0 if top == 1 and not whole else 1):
                found.append(target)
    return found


def _is_in_forms(tree: Tree, section: int) -> bool:
    return any(lexicon.pattern("forms").search(tree.titles[above]) for above in tree.headings_over(section))


def nearest(label: Label, scopes: Sequence[Target]) -> list[Target]:
    """What stands where a missing label would: its siblings, or else the place that should hold it."""
    wanted = _numbers(label.number)
    ranked: list[tuple[int, list[int], int, Target]] = []
    for scope in scopes:
        for position, section in enumerate(scope.document.tree.sections):
            numbers = _numbers(section.number or "")
            alike = section.label_kind == label.kind or (len(wanted) > 1 and numbers[:1] == wanted[:1])
            if alike and section.number and section.section_type != "furniture" and _is_inside(section, scope):
                gaps = [abs(a - b) for a, b in zip(numbers, wanted, strict=False)]
                ranked.append((abs(len(numbers) - len(wanted)), gaps, len(ranked), _target(scope, position)))
    close = [target for *_, target in sorted(ranked, key=lambda entry: entry[:3])[:_MOST_NEAREST]]
    return close or [scope for scope in scopes if scope.section >= 0][:_MOST_NEAREST]


def _in_scope(label: Label, scope: Target) -> list[Target]:
    tree = scope.document.tree
    numbered = [
        position
        for number in {label.number, label.number.removesuffix(".0"), label.letter} - {None}
        for position in tree.by_number.get(number or "", ())
        if _is_inside(tree.sections[position], scope) and position != scope.section
    ]
    if label.kind == "attachment":
        numbered = _of_family(label, scope, numbered)
    for kinds in _bearers(label, scope):
        found = [position for position in sorted(numbered) if tree.sections[position].label_kind in kinds]
        found = _foremost(scope, found, label)
        if label.kind == "article" and found and "clause" in kinds:
            found = _over_sublists(scope, numbered, found[0]) or found
        targets = [_target(scope, position) for position in found]
        has_rows = "row" in kinds and (scope.section >= 0 or (label.kind == "item" and _file_labels(scope)))
        rows = list(keyed_rows(label.number, scope)) if has_rows else []
        if rows and (not targets or tree.sections[rows[0].section].level <= tree.sections[targets[0].section].level):
            return rows[:1]
        if targets:
            return targets
    return _composed(label, scope)


def _bearers(label: Label, scope: Target) -> list[tuple[str, ...]]:
    if "." in label.number and label.kind != "attachment":
        return _BEARERS["clause"]
    if label.style.isascii() and label.kind in ("section", "article", "clause"):
        return [(label.kind,), *_ENGLISH_BEARERS]
    kinds = {section.label_kind for section in scope.document.tree.sections}
    # A document with no chapters at all has other divisions that people call chapters.
    if label.kind in ("chapter", "part") and label.kind not in kinds:
        return [("chapter", "part")] + ([("article",)] if not is_chinese(scope.document.tree.text) else [])
    return _BEARERS[label.kind]


def _foremost(scope: Target, found: list[int], label: Label) -> list[int]:
    """Of equal numbers, those of the main text; and of plain ones such as 3., those nearest the top."""
    tree = scope.document.tree
    if label.kind == "attachment":
        return [p for p in found if tree.is_heading(p)] or found
    main = [p for p in found if all(tree.sections[a].section_type != "attachment" for a in tree.lineage(p))] or found
    if "." in label.number:
        return main
    top = min((tree.sections[position].level for position in main), default=0)
    return [position for position in main if tree.sections[position].level == top]


def _over_sublists(scope: Target, numbered: list[int], clause: int) -> list[int]:
    """第五条 is 五、 where the numbers 1., 2., 3. start again under each of those."""
    sections = scope.document.tree.sections
    level = sections[clause].level
    firsts = (sections[at] for at in scope.document.tree.by_number.get("1", ()))
    restarts = sum(own.level == level and own.label_kind == "clause" and _is_inside(own, scope) for own in firsts) > 1
    above = [at for at in numbered if sections[at].label_kind == "item" and sections[at].level < level]
    return [at for at in above if sections[at].level == min(sections[own].level for own in above)] * restarts


def _of_family(label: Label, scope: Target, numbered: list[int]) -> list[int]:
    """附件5 is not 附表5. But a document in the other language can only have its own words for it."""
    sections = scope.document.tree.sections

    def family(position: int) -> str:
        own = leading_label(sections[position].label or "")
        return (own.family if own else None) or ""

    return [position for position in numbered if _same_family(family(position), label.family)]


def _composed(label: Label, scope: Target) -> list[Target]:
    """3.2 may be printed as 2. under 第三章 or Article 3, and 第三章第二节 as 3.2."""
    head, dot, last = label.number.rpartition(".")
    tree = scope.document.tree
    if label.kind == "attachment":
        return []
    if not dot and scope.section < 0 and label.kind in ("chapter", "article", "section", "clause"):
        return _from_its_clauses(last, scope)
    if not dot:
        own = tree.sections[scope.section].number if scope.section >= 0 else None
        english = own and label.kind == "section" and not is_chinese(tree.text)
        return (
            _in_scope(replace(label, number=f"{own}.{last}"), scope)
            if english and f"{own}.{last}" in tree.by_number
            else []
        )
    if any(number.startswith(f"{head}.") for number in tree.by_number):
        return []
    found = [
        position
        for position in tree.by_number.get(last, ())
        if (parent := tree.parent(position)) >= 0
        and tree.sections[parent].number == head
        and tree.sections[parent].label_kind in ("chapter", "article", "section", "clause")
        and tree.sections[position].label_kind != "item"
        and _is_inside(tree.sections[position], scope)
    ]
    return [_target(scope, position) for position in _foremost(scope, found, replace(label, number=last))]


def _from_its_clauses(number: str, scope: Target) -> list[Target]:
    """Where the outline has 5.1 and 5.2, there is an Article 5, although it has missed the heading."""
    tree = scope.document.tree
    clauses = sorted(at for own, found in tree.by_number.items() if own.rpartition(".")[0] == number for at in found)
    beside = [at for at in clauses if tree.parent(at) == tree.parent(clauses[0])]
    return [replace(_target(scope, beside[0]), end=tree.sections[beside[-1]].subtree_end)] if beside else []


def keyed_rows(number: str, scope: Target, columns: int = 1) -> Iterator[Target]:
    """Table rows that bear the number in one of their first columns."""
    tree = scope.document.tree
    for position in range(max(0, scope.section), tree.at(scope.end - 1) + 1):
        rows = tree.sections[position].rows
        for order, row in enumerate(rows):
            for cell in row.cells[:columns]:
                if cell.column < columns and fold(tree.text[cell.start : cell.end]).strip(" .、*★") == number:
                    yield Target(
                        scope.document, row.start, rows[min(order + cell.row_span, len(rows)) - 1].end, position
                    )


def _inline_limb(item: str, scope: Target) -> list[Target]:
    """A limb such as (b) often runs on inside its clause, with no paragraph of its own."""
    words = fold(scope.document.tree.text[scope.start : scope.end])
    limbs = (leading_label(found[0]) for found in re.finditer(r"\(\w{1,4}\)", words))
    return [scope] if any(limb and item in (limb.number, limb.letter) for limb in limbs) else []


def _names_file(label: Label, scope: Target) -> bool:
    return any(own.number == label.number and _same_family(own.family, label.family) for own in _file_labels(scope))


def _file_labels(scope: Target) -> list[Label]:
    """Those by which the file's name says that it is an attachment."""
    name = re.sub(r"[_+]|(?<!\d)-|-(?!\d)", " ", fold(PurePath(scope.document.ref.name).stem))
    return [own for own in find_labels(name) if own.kind == "attachment"]


def _same_family(first: str | None, second: str | None) -> bool:
    return first == second or (first or "").isascii() != (second or "").isascii()


def _is_inside(section: Section, scope: Target) -> bool:
    return scope.start <= section.start < scope.end


def _target(scope: Target, position: int) -> Target:
    section = scope.document.tree.sections[position]
    return Target(scope.document, section.start, section.subtree_end, position)


def _numbers(number: str) -> list[int]:
    return [int(part) if part.isdecimal() else ord(part[:1] or "a") - 96 for part in re.split("[.-]", number)]
