// @ts-check
// What amendments change: each change beside the words that it supersedes.

import { get, query } from "./api.js";
import { button, fill, h, unlessSelecting } from "./dom.js";
import { quoted, whereIs } from "./evidence.js";
import { amendmentsLink, copyLinkButton, remember, setTitle } from "./links.js";
import { placeOf, valueMarks } from "./marks.js";
import { listDocuments, nameOf } from "./names.js";
import { badge, notesList, warningsList } from "./parts.js";
import { withCopyButton } from "./quoting.js";
import { Drawer } from "./reader.js";
import { say } from "./words.js";

/**
 * @import {Citation} from "./results.js"
 * @import {ViewOptions} from "./work-types.js"
 * @typedef {{kind: string, words: Citation, earlier: Citation[]}} Change
 */

/**
 * @param {HTMLElement} main
 * @param {ViewOptions} options
 */
export async function amendmentsView(main, { state, signal }) {
  const ids = state.getAll("doc");
  setTitle(say("type_amendments"));
  await listDocuments(signal);
  /** @type {{changes: Change[], unrelated_ids: string[], notes: object[]}} */
  const { changes, unrelated_ids: unrelated, notes } = await get(`amendments${query({ document_id: ids })}`, signal);
  const everyEarlier = changes.flatMap((change) => change.earlier);
  const drawer = new Drawer(signal, () => setOpened(null));

  /** @param {number | null} number */
  function setOpened(number) {
    for (const [at, row] of rows.entries()) row.classList.toggle("opened", at + 1 === number);
    remember(amendmentsLink(ids, { change: number }));
  }

  /**
   * The earlier document is shown with all that is superseded in it struck out.
   * @param {number} number
   * @param {Citation | undefined} earlier
   */
  function open(number, earlier = changes[number - 1].earlier[0]) {
    const { kind, words } = changes[number - 1];
    setOpened(number);
    drawer.open(say(`amend_${kind}`), null, rows[number - 1].querySelector("button"));
    const before = earlier ? [placeOf(earlier, everyEarlier, valueMarks)] : [];
    drawer.reader.show([...before, placeOf(words, [words], valueMarks)]);
    rows[number - 1].scrollIntoView({ block: "nearest" });
  }

  const rows = changes.map((change, at) => changeRow(change, (earlier) => open(at + 1, earlier)));
  const names = unrelated.map((id) => nameOf(id, id)).join(", ");
  const isAmended = unrelated.length < ids.length;
  const cautions = [unrelated.length > 0 && say("unrelated", { names }), say("changesMayBeMissed")];
  const heads = ["change", "earlierWords", "amendingWords"].map((word) => h("div", say(word)));
  const body = isAmended
    ? [
        h("div.change.heads", heads),
        rows,
        notesList(cautions.filter(Boolean).map((message) => ({ message }))),
        warningsList(notes),
      ]
    : h("p.empty", say("noAmendments"));
  const toolbar = h("div.toolbar", h("h2.name", say("changeCount", { count: changes.length })), copyLinkButton());
  fill(main, h("div.batch", h("section.table", toolbar, h("div.scroller.changes.amendments", body)), drawer.element));
  const linked = Number(state.get("change"));
  if (changes[linked - 1]) open(linked);
}

/**
 * @param {Change} change
 * @param {(earlier?: Citation) => void} onOpen
 */
function changeRow({ kind, words, earlier }, onOpen) {
  const quote = (/** @type {Citation} */ citation) =>
    withCopyButton(citation, whereIs(citation, { withDocument: true }), quoted(citation, valueMarks(citation)));
  const quotes = earlier.map(quote);
  const onclick = unlessSelecting((/** @type {Event} */ { target }) =>
    onOpen(earlier[quotes.findIndex((each) => each.contains(target))]),
  );
  return h(
    "div.change",
    { onclick },
    h(
      "div.kind",
      h("p", h("strong", say(`amend_${kind}`)), " ", !earlier.length && badge("needs_review")),
      button(".link", say("showSource"), null),
    ),
    earlier.length ? h("div.old", quotes) : h("div.absent", say("unplaced")),
    h("div.new", quote(words)),
  );
}
