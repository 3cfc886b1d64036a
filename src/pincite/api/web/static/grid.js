// A review grid: a line for each document and a column for each question, or the other way round.

import { answerCard, outcomeOf, withoutMarks } from "./answers.js";
import { batchName, failuresList, watchBatch } from "./batches.js";
import { button, fill, h, languageOf, setTabStop, unlessSelecting } from "./dom.js";
import { whereIs } from "./evidence.js";
import { copyLinkButton, jobLink, remember } from "./links.js";
import { listDocuments } from "./names.js";
import { jobTools } from "./naming.js";
import { badge, highlightsButton, notesList, reportButtons } from "./parts.js";
import { Drawer } from "./reader.js";
import { Sifting } from "./sifting.js";
import { SignOffBar, signedCount, signedMark } from "./sign-off.js";
import { say } from "./words.js";

const DOCUMENTS_AT_ONCE = 50;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export async function gridView(main, { job, state, signal }) {
  await listDocuments(signal);
  const view = new GridView(job, state, signal);
  const counts = [
    say("questionCount", { count: job.result.questions.length }),
    say("documentCount", { count: job.result.rows.length }),
  ];
  view.unfiltered.after(...jobTools(job, `${say("type_grid")}: ${counts.join(" × ")}`));
  fill(main, view.element);
  await watchBatch(job, view.status, (result) => view.show(result), signal);
}

class GridView {
  constructor(job, state, signal) {
    this.jobId = job.id;
    this.cell = state.get("cell"); // "document-question", both from 1
    this.swapped = state.has("swap");
    this.drawer = new Drawer(signal, () => this.#setCell(null));
    const redraw = () => {
      this.#draw();
      this.#setCell(this.cell);
    };
    this.sifting = new Sifting(state, () => {
      this.first = 0;
      redraw();
    });
    const linked = this.sifting.apply(job.result.rows).indexOf(job.result.rows[parseInt(this.cell, 10) - 1]);
    this.first = Math.max(0, linked - (linked % DOCUMENTS_AT_ONCE));
    this.range = h("select", { "aria-label": say("documents") });
    this.range.onchange = () => {
      this.first = Number(this.range.value);
      redraw();
    };
    const swap = () => {
      this.swapped = !this.swapped;
      redraw();
    };
    this.onlyDepartures = h("input", { type: "checkbox", checked: state.has("departures"), onchange: redraw });
    this.filtered = h("span.choice");
    this.unfiltered = h("span.muted", say("downloadsHoldAll"));
    this.signed = h("span.muted");
    this.remarks = h("div.remarks");
    this.status = h("div.status");
    this.body = h("div.scroller", { onkeydown: (event) => this.#onKey(event) });
    const toolbar = h(
      "div.toolbar",
      this.range,
      button("", say("swapAxes"), swap),
      job.result.base_id && h("label.choice", this.onlyDepartures, say("onlyDepartures")),
      this.filtered,
      this.status,
      this.signed,
      this.unfiltered,
      copyLinkButton(),
      highlightsButton(
        () => [job.id],
        () => job.name ?? say("type_grid"),
      ),
      reportButtons(job, say("type_grid"), ["xlsx", "html"]),
    );
    this.element = h("div.batch", h("section.table", toolbar, this.remarks, this.body), this.drawer.element);
  }

  show(result) {
    this.result = result;
    const base = result.rows.find((row) => row.document_id === result.base_id);
    const waiting = base?.status === "pending" ? [{ message: say("basePending") }] : [];
    this.onlyDepartures.disabled = base?.status !== "succeeded";
    fill(this.remarks, failuresList(result.rows), notesList([...result.notes, ...waiting]));
    this.#draw();
    const linked = this.#buttons().find((each) => each.value === this.cell);
    if (linked && this.drawer.element.hidden) linked.click();
  }

  #buttons() {
    return [...this.body.querySelectorAll("td > button")];
  }

  #draw() {
    const { questions, rows } = this.result;
    const sifted = this.sifting.apply(rows);
    const shown = sifted.slice(this.first, this.first + DOCUMENTS_AT_ONCE);
    const narrowed = this.onlyDepartures.checked && !this.onlyDepartures.disabled;
    const departs = (at) => sifted.some((row) => row.departures.includes(at));
    const asked = [...questions.keys()].filter((at) => !narrowed || departs(at));
    const focused = this.body.contains(document.activeElement) && document.activeElement.value;
    fill(
      this.body,
      this.#table(shown, asked),
      !sifted.length ? h("p.empty", say("noRows")) : !asked.length && h("p.empty", say("noDepartures")),
    );
    this.#drawTools(sifted.length, narrowed);
    this.signed.textContent = signedCount(rows.flatMap((row) => row.answers));
    const buttons = this.#buttons();
    setTabStop(buttons, buttons.find((each) => each.value === (focused || this.cell)) ?? buttons[0]);
    if (focused) [...this.body.querySelectorAll("button")].find((each) => each.value === focused)?.focus();
  }

  #drawTools(count, narrowed) {
    const ranges = [];
    for (let first = 0; first < count; first += DOCUMENTS_AT_ONCE) {
      const label = say("documentRange", { first: first + 1, last: Math.min(count, first + DOCUMENTS_AT_ONCE) });
      ranges.push(new Option(label, first, false, first === this.first));
    }
    fill(this.range, ranges).hidden = ranges.length < 2;
    const showAll = button(".link", say("showAll"), () => this.sifting.clear());
    fill(this.filtered, say("someShown", { count, total: this.result.rows.length }), showAll);
    this.filtered.hidden = !this.sifting.filters.size;
    this.unfiltered.hidden = this.filtered.hidden && !narrowed;
  }

  #table(rows, asked) {
    const documents = { items: rows, heading: (row, scope) => this.#documentHeading(row, scope) };
    const questions = { items: asked, heading: (at, scope) => this.#questionHeading(at, scope) };
    const [down, across] = this.swapped ? [questions, documents] : [documents, questions];
    const numbers = new Map(this.result.rows.map((row, index) => [row, index + 1]));
    const cell = (row, at) => this.#cell(row, at, `${numbers.get(row)}-${at + 1}`);
    const line = (item) =>
      h(
        "tr",
        down.heading(item, "row"),
        across.items.map((other) => (this.swapped ? cell(other, item) : cell(item, other))),
      );
    const corner = h("th", say(this.swapped ? "questionColumn" : "documents"));
    const headings = across.items.map((item) => across.heading(item, "col"));
    return h("table.grid", h("thead", h("tr", corner, headings)), h("tbody", down.items.map(line)));
  }

  #documentHeading(row, scope) {
    const badges = [row.document_id === this.result.base_id && "base", row.status !== "succeeded" && row.status];
    const labels = badges.filter(Boolean).map((word) => [" ", badge(word)]);
    return h("th", { scope }, batchName(row.document_id, row.document), labels);
  }

  #questionHeading(at, scope) {
    const question = this.result.questions[at];
    const controls = this.sifting.controls(question, at, () => this.result.rows);
    const order = { [at + 1]: "ascending", [-at - 1]: "descending" }[this.sifting.sort];
    const label = h("span", { lang: languageOf(question) }, question);
    return h("th", { scope, "aria-sort": order }, h("div.question", label, controls));
  }

  #cell(row, at, name) {
    const answer = row.answers[at];
    if (!answer) return h("td");
    const [outcome, departs] = [outcomeOf(answer), row.departures.includes(at)];
    const badges = [departs && badge("departs"), outcome !== "answered" && badge(outcome)];
    const content = [
      signedMark(answer.sign_off),
      h(`span.gist.${outcome}`, badges, outcome !== "not_found" && gistOf(answer)),
      outcome !== "not_found" && answer.citations.length > 0 && whereIs(answer.citations[0], { brief: true }),
    ];
    const open = unlessSelecting(() => this.#open(row, answer, control));
    const control = button("", content, open, { value: name, "aria-pressed": name === this.cell });
    return h(departs ? "td.departs" : "td", control);
  }

  #open(row, answer, control) {
    const { element, evidence } = answerCard(answer, { onChoose: (_, places) => this.drawer.reader.show(places) });
    this.#setCell(control.value);
    setTabStop(this.#buttons(), control);
    this.drawer.open(answer.question, [element, this.#signOffBar(row, answer, control.value)], control);
    if (answer.citations.length) evidence.choose(0);
    else this.drawer.reader.show([{ documentId: row.document_id }]);
    control.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #signOffBar({ document_id: documentId }, entry, address) {
    const onChange = () => {
      // Rows that ended since this cell was opened brought a newer copy of it.
      const [row, at] = address.split("-");
      this.result.rows[row - 1].answers[at - 1] = entry;
      this.#draw();
      this.drawer.opener = this.#buttons().find((each) => each.value === address);
      this.drawer.opener?.focus();
    };
    const [jobId, reader] = [this.jobId, this.drawer.reader];
    return new SignOffBar({ jobId, address, entry, reader, onChange, documentId, needsWords: true }).element;
  }

  #setCell(name) {
    this.cell = name;
    for (const each of this.#buttons()) each.ariaPressed = each.value === name;
    const switches = { departures: this.onlyDepartures.checked ? 1 : null, swap: this.swapped ? 1 : null };
    remember(jobLink(this.jobId, { cell: name, ...switches, ...this.sifting.state() }));
  }

  #onKey(event) {
    const [cell, step] = [event.target.closest("td"), STEPS[event.key]];
    if (!cell || !step) return;
    event.preventDefault();
    const lines = cell.closest("tbody").rows;
    let [down, across] = [cell.parentElement.sectionRowIndex, cell.cellIndex];
    for (let next; (next = lines[(down += step[0])]?.cells[(across += step[1])]);) {
      const control = next.querySelector("button");
      if (!control) continue;
      setTabStop(this.#buttons(), control);
      return control.focus();
    }
  }
}

/** The value; where there is none, the words that answer. */
function gistOf({ value, answer, citations, status, parts }) {
  const isClosest = status === "needs_review" && citations.length === 1 && !parts.length;
  const words = isClosest ? citations[0].cited_text : withoutMarks(answer);
  const text = value?.kind === "list" ? value.normal : !value && words;
  return [
    value && h("strong", { lang: languageOf(value.text) }, value.text),
    text && h(value ? "span.items" : "span", { lang: languageOf(text) }, text),
  ];
}
