// A review grid: a line for each question and a column for each document. A cell opens its source.

import { watchBatch } from "./batches.js";
import { button, fill, h, languageOf, setTabStop, unlessSelecting } from "./dom.js";
import { answerCard, outcomeOf, whereIs } from "./evidence.js";
import { copyLinkButton, jobLink, remember, setTitle } from "./links.js";
import { badge, failure, highlightsButton, notesList, reportButtons } from "./parts.js";
import { Drawer } from "./reader.js";
import { say } from "./words.js";

const COLUMNS_AT_ONCE = 50;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export async function gridView(main, { job, state, signal }) {
  const view = new GridView(job, state, signal);
  const counts = [
    say("questionCount", { count: job.result.questions.length }),
    say("documentCount", { count: job.result.rows.length }),
  ];
  setTitle(`${say("type_grid")}: ${counts.join(" × ")}`);
  fill(main, view.element);
  await watchBatch(job, view.status, (result) => view.show(result), signal);
}

class GridView {
  constructor(job, state, signal) {
    const { rows, base_id: baseId } = job.result;
    this.jobId = job.id;
    this.cell = state.get("cell"); // "document-question", both from 1
    this.drawer = new Drawer(signal, () => this.#setCell(null));
    const ranges = Array.from({ length: Math.ceil(rows.length / COLUMNS_AT_ONCE) }, (_, index) => {
      const first = index * COLUMNS_AT_ONCE;
      return new Option(
        say("documentRange", { first: first + 1, last: Math.min(rows.length, first + COLUMNS_AT_ONCE) }),
        first,
      );
    });
    const redraw = () => {
      this.#draw();
      this.#setCell(this.cell);
    };
    this.range = h("select", { "aria-label": say("documents"), hidden: ranges.length < 2, onchange: redraw }, ranges);
    this.range.selectedIndex = Math.min(
      ranges.length - 1,
      Math.floor(((parseInt(this.cell, 10) || 1) - 1) / COLUMNS_AT_ONCE),
    );
    this.onlyDepartures = h("input", { type: "checkbox", checked: state.has("departures"), onchange: redraw });
    this.status = h("div.status");
    this.body = h("div.scroller", { onkeydown: (event) => this.#onKey(event) });
    const toolbar = h(
      "div.toolbar",
      this.range,
      baseId && h("label.choice", this.onlyDepartures, say("onlyDepartures")),
      this.status,
      copyLinkButton(),
      highlightsButton(
        () => [job.id],
        () => say("type_grid"),
      ),
      reportButtons(job, say("type_grid"), ["xlsx", "html"]),
    );
    this.element = h("div.batch", h("section.table", toolbar, this.body), this.drawer.element);
  }

  show(result) {
    this.result = result;
    this.#draw();
    const linked = this.#buttons().find((each) => each.value === this.cell);
    if (linked && this.drawer.element.hidden) linked.click();
  }

  #buttons() {
    return [...this.body.querySelectorAll("td > button")];
  }

  #draw() {
    const { questions, rows, base_id: baseId, notes = [] } = this.result;
    const first = Number(this.range.value);
    const columns = rows.slice(first, first + COLUMNS_AT_ONCE);
    const heading = (row) =>
      h(
        "th",
        { scope: "col" },
        row.document,
        " ",
        row.document_id === baseId && badge("base"),
        row.status !== "succeeded" && failure(row),
      );
    const line = (question, at) =>
      (!this.onlyDepartures.checked || columns.some((row) => row.departures.includes(at))) &&
      h(
        "tr",
        h("th", { scope: "row", lang: languageOf(question) }, question),
        columns.map((row, index) => this.#cell(row, at, `${first + index + 1}-${at + 1}`)),
      );
    const lines = questions.map(line).filter(Boolean);
    const focused = this.body.contains(document.activeElement) && document.activeElement.value;
    const head = h("thead", h("tr", h("th", say("questionColumn")), columns.map(heading)));
    fill(
      this.body,
      notesList(notes),
      h("table.grid", head, h("tbody", lines)),
      !lines.length && h("p.empty", say("noDepartures")),
    );
    const buttons = this.#buttons();
    const stop = buttons.find((each) => each.value === (focused || this.cell)) ?? buttons[0];
    setTabStop(buttons, stop);
    if (focused) stop?.focus();
  }

  #cell(row, at, name) {
    const answer = row.answers[at];
    if (!answer) return h("td");
    const [outcome, departs] = [outcomeOf(answer), row.departures.includes(at)];
    const gist = answer.citations.length > 1 ? answer.answer : answer.answer.replace(/\s*\[1\]/g, "");
    const badges = [departs && badge("departs"), outcome !== "answered" && badge(outcome)];
    const content = [
      h("span.gist", badges, outcome !== "not_found" && h("span", { lang: languageOf(gist) }, gist)),
      answer.citations.length > 0 && whereIs(answer.citations[0], { brief: true }),
    ];
    const open = unlessSelecting(() => this.#open(row, answer, control));
    const control = button("", content, open, { value: name, "aria-pressed": name === this.cell });
    return h(departs ? "td.departs" : "td", control);
  }

  #open(row, answer, control) {
    const { element, evidence } = answerCard(answer, { onChoose: (_, places) => this.drawer.reader.show(places) });
    this.#setCell(control.value);
    setTabStop(this.#buttons(), control);
    this.drawer.open(answer.question, element, control);
    if (answer.citations.length) evidence.choose(0);
    else this.drawer.reader.show([{ documentId: row.document_id }]);
    control.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #setCell(name) {
    this.cell = name;
    for (const each of this.#buttons()) each.ariaPressed = each.value === name;
    remember(jobLink(this.jobId, { cell: name, departures: this.onlyDepartures.checked ? 1 : null }));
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
