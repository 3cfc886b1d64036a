// A comparison: each changed clause beside its counterpart in the base.

import { batchName, failuresList, watchBatch } from "./batches.js";
import { button, fill, h, languageOf, unlessSelecting } from "./dom.js";
import { pathOf, quoted, whereIs } from "./evidence.js";
import { copyLinkButton, jobLink, remember } from "./links.js";
import { placeOf } from "./marks.js";
import { listDocuments } from "./names.js";
import { jobTools } from "./naming.js";
import { badge, failure, notesList, reportButtons, stemOf, toneOf } from "./parts.js";
import { withCopyButton } from "./quoting.js";
import { Drawer } from "./reader.js";
import { say } from "./words.js";

const NATURES = ["substantive", "wording", "numbering"];
const MOST_QUANTITIES = 4;
const LEAD_IN = 40; // characters of the base shown above the place of an added clause

export async function comparisonView(main, { job, state, signal }) {
  await listDocuments(signal);
  const view = new ComparisonView(job, state, signal);
  view.status.after(...jobTools(job, `${say("comparison")}: ${view.base}`));
  fill(main, view.element);
  await watchBatch(job, view.status, (result) => view.show(result), signal);
}

class ComparisonView {
  #rows = [];
  #drawn = null;

  constructor(job, state, signal) {
    this.jobId = job.id;
    this.base = batchName(job.result.base_id, job.result.base);
    this.index = Math.max(
      0,
      job.result.comparisons.findIndex((row) => row.document_id === state.get("doc")),
    );
    this.hidden = new Set(state.getAll("hide"));
    this.opened = Number(state.get("change")) || null;
    this.drawer = new Drawer(signal, () => this.#setOpened(null));
    this.picker = h("select", { "aria-label": say("comparedWith"), hidden: job.result.comparisons.length < 2 });
    this.picker.onchange = () => {
      this.drawer.close();
      this.index = this.picker.selectedIndex;
      this.#setOpened(null);
      this.show(this.result);
    };
    this.filters = h("span.segments", { role: "group", "aria-label": say("nature") });
    this.status = h("div.status");
    this.body = h("div.scroller.changes");
    const reports = reportButtons(job, `${stemOf(job.result.base)} - ${say("comparison")}`, ["docx", "xlsx", "html"]);
    this.unfiltered = h("span.muted", say("downloadsHoldAll"));
    this.failures = h("div");
    const tools = [this.picker, this.filters, this.status, this.unfiltered, copyLinkButton(), reports];
    const table = h("section.table", h("div.toolbar", tools), this.failures, this.body);
    this.element = h("div.batch", table, this.drawer.element);
  }

  show(result) {
    this.result = result;
    const summary = (row) =>
      row.status === "succeeded" ? say("changeCount", { count: row.changes.length }) : say(row.status);
    fill(
      this.picker,
      result.comparisons.map((row) => new Option(`${batchName(row.document_id, row.document)} · ${summary(row)}`)),
    );
    this.picker.selectedIndex = this.index;
    fill(this.failures, result.comparisons.length > 1 && failuresList(result.comparisons));
    const row = (this.row = result.comparisons[this.index]);
    if (this.#drawn === `${this.index} ${row.status}`) return;
    this.#drawn = `${this.index} ${row.status}`;
    this.#rows = row.changes.map((change, index) => changeRow(change, (opener) => this.#open(index + 1, opener)));
    this.nothing = h("p.empty", say(row.changes.length ? "allFiltered" : "noChanges"));
    const name = batchName(row.document_id, row.document);
    const notes = [...(result.notes ?? []), ...row.notes];
    fill(
      this.body,
      h("div.change.heads", h("div", say("change")), h("div", this.base, " ", badge("base")), h("div", name)),
      notesList(notes),
      row.status === "succeeded" ? [this.#rows, this.nothing] : h("div.empty", failure(row)),
    );
    fill(
      this.filters,
      button("", say("allNatures"), () => this.#hide([])),
      NATURES.map((nature) => this.#filter(nature)),
    );
    this.#applyFilters();
    if (this.#rows[this.opened - 1]) {
      this.#open(this.opened);
      this.#rows[this.opened - 1].scrollIntoView({ block: "center" });
    }
  }

  #filter(nature) {
    const count = this.row.changes.filter((change) => change.nature === nature).length;
    // The first click shows one nature alone, and later ones add or remove others.
    const toggle = () => {
      const wasChosen = (each) => this.hidden.size > 0 && !this.hidden.has(each);
      this.#hide(NATURES.filter((each) => wasChosen(each) === (each === nature)));
    };
    const label = [h(`span.dot.${toneOf(nature)}`), `${say(nature)} `, h("span.muted", String(count))];
    return button(".filter", label, toggle, { value: nature });
  }

  #hide(natures) {
    this.hidden = new Set(natures.length < NATURES.length ? natures : []);
    this.#applyFilters();
    this.#remember();
  }

  #applyFilters() {
    const [all, ...others] = this.filters.children;
    all.ariaPressed = this.unfiltered.hidden = this.hidden.size === 0;
    for (const control of others) control.ariaPressed = this.hidden.size > 0 && !this.hidden.has(control.value);
    for (const row of this.#rows) row.hidden = this.hidden.has(row.dataset.nature);
    this.nothing.hidden = this.#rows.some((row) => !row.hidden);
  }

  #open(number, opener) {
    const change = this.row.changes[number - 1];
    this.#setOpened(number);
    const title = [say(`kind_${change.kind}`), pathOf(change.new ?? change.old)].filter(Boolean).join(" · ");
    this.drawer.open(title, null, opener);
    const sides = ["old", "new"].filter((side) => change[side]);
    const places = sides.map((side) => placeOf(change[side], undefined, () => editMarks(change, side)));
    if (!change.old && change.old_position !== null) {
      const near = { start: Math.max(0, change.old_position - LEAD_IN), end: change.old_position };
      places.unshift({ documentId: this.result.base_id, parseId: this.row.base_parse_id, near });
    }
    this.drawer.reader.show(places);
    this.#rows[number - 1].scrollIntoView({ block: "nearest" });
  }

  #setOpened(number) {
    this.opened = number;
    this.#rows.forEach((row, index) => row.classList.toggle("opened", index + 1 === number));
    this.#remember();
  }

  #remember() {
    const doc = this.index ? this.result.comparisons[this.index].document_id : null;
    remember(jobLink(this.jobId, { doc, hide: [...this.hidden], change: this.opened }));
  }
}

function editMarks(change, side) {
  const kind = side === "old" ? "removed" : "inserted";
  const marks = change.edits.map((edit) => {
    const [start, end] = edit[`${side}_span`];
    return { start, end, kind: edit.nature === "substantive" ? kind : `${kind}.slight` };
  });
  return marks.filter(({ start, end }) => start < end);
}

function changeRow(change, onOpen) {
  const opener = button(".link", say("showSource"), null);
  const text = (side) => {
    const citation = change[side];
    if (!citation) return h("div.absent", say("absent"));
    return h(`div.${side}`, withCopyButton(citation, whereIs(citation), quoted(citation, editMarks(change, side))));
  };
  const quantities = change.quantities.map(({ before, after }) => h("li", `${before ?? "–"} → ${after ?? "–"}`));
  const remarks = [
    change.summary && h("p", { lang: languageOf(change.summary) }, say("modelSummary", change)),
    notesList(change.notes),
  ].filter(Boolean);
  return h(
    "div.change",
    { "data-nature": change.nature, onclick: unlessSelecting(() => onOpen(opener)) },
    h(
      "div.kind",
      h("p", h("strong", say(`kind_${change.kind}`)), " ", badge(change.nature)),
      h("ul", quantities.slice(0, MOST_QUANTITIES), quantities.length > MOST_QUANTITIES && h("li", "…")),
      opener,
    ),
    text("old"),
    text("new"),
    remarks.length > 0 && h("div.remarks", remarks),
  );
}
