// @ts-check
// The words that are selected in a document's text, as a span that the API takes.

/** @typedef {{document_id: string, parse_id: string, start: number, end: number, cited_text: string}} Words */

/** @returns {Words | null} */
export function selectedWords() {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const { anchorNode: anchor } = selection;
  const article = (anchor instanceof Element ? anchor : anchor?.parentElement)?.closest(".prose");
  if (!(article instanceof HTMLElement)) return null;
  const parts = [...article.querySelectorAll("[data-start]")]
    .filter((piece) => range.intersectsNode(piece))
    .map((piece) => partOf(piece, range))
    .filter((part) => part.text.trim());
  if (!parts.length) return null;
  return {
    document_id: article.dataset.document ?? "",
    parse_id: article.dataset.parse ?? "",
    start: Math.min(...parts.map((part) => part.start)),
    end: Math.max(...parts.map((part) => part.end)),
    cited_text: parts.map((part) => part.text).join(" "),
  };
}

/**
 * What `range` covers of one paragraph or cell. Offsets count code points, so 𠮷 is one.
 * @param {Element} piece
 * @param {Range} range
 */
function partOf(piece, range) {
  const [before, within] = [new Range(), new Range()];
  within.selectNodeContents(piece);
  if (piece.contains(range.startContainer)) within.setStart(range.startContainer, range.startOffset);
  if (piece.contains(range.endContainer)) within.setEnd(range.endContainer, range.endOffset);
  before.setStart(piece, 0);
  before.setEnd(within.startContainer, within.startOffset);
  const [text, start] = [`${within}`, Number(piece.getAttribute("data-start")) + [...`${before}`].length];
  return { text, start, end: start + [...text].length };
}
