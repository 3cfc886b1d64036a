// A mark is a span with a `kind`, which gives its CSS classes: cited, active, value, differs, superseded,
// removed, inserted or hit.

import { h } from "./dom.js";

const TAGS = { superseded: "s", removed: "del", inserted: "ins" };

/** The text from `start` to `end` as nodes. Marks may overlap, and may reach beyond it. */
export function marked(text, start, end, marks) {
  const inside = marks.filter((mark) => mark.start < end && mark.end > start && mark.start < mark.end);
  const edges = inside.flatMap((mark) => [Math.max(mark.start, start), Math.min(mark.end, end)]);
  const cuts = [...new Set([start, ...edges, end])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, index) => {
    const from = cuts[index];
    const kinds = inside.filter((mark) => mark.start <= from && to <= mark.end).flatMap((mark) => mark.kind.split("."));
    const tag = kinds.map((kind) => TAGS[kind]).find(Boolean) ?? "mark";
    return kinds.length ? h([tag, ...kinds].join("."), text.slice(from, to)) : text.slice(from, to);
  });
}

export const isSameSpan = (a, b) => a.document_id === b.document_id && a.start === b.start && a.end === b.end;

export const spanMarks = (spans, kind) => spans.map(([start, end]) => ({ start, end, kind }));

/** Of superseded words, the value is struck out; or all of them, if they hold none. */
export function valueMarks(citation, differs = false) {
  const { start, end, value_spans: spans = [], superseded } = citation;
  if (superseded) return spanMarks(spans.length ? spans : [[start, end]], "superseded");
  return spanMarks(spans, differs ? "differs" : "value");
}

/** What a viewer is told to show: one citation, with those of the same result that stand in the same text. */
export function placeOf(citation, all = [citation], details = (_citation) => []) {
  const beside = all.filter((each) => each.document_id === citation.document_id);
  const marks = beside.flatMap((each) => {
    const { start, end, boxes } = each;
    return [{ start, end, boxes, kind: each === citation ? "active" : "cited" }, ...details(each)];
  });
  return { documentId: citation.document_id, parseId: citation.parse_id, target: citation, marks };
}
