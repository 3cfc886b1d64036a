// @ts-check
// The order and the filters of a grid's documents, by their answers to its questions.

import { prompt } from "./dialogs.js";
import { h, iconButton, languageOf } from "./dom.js";
import { compareValues, measured, typed } from "./values.js";
import { say } from "./words.js";

/**
 * @typedef {import("./results.js").Answer} Answer
 * @typedef {{answers: Answer[]}} Row
 * @typedef {{hidden: string[], from: string, to: string, unit: string}} Filter `unit` is a kind, a space and a unit.
 */

export class Sifting {
  /** @type {Map<number, Filter>} By the question's index. */
  filters = new Map();

  /**
   * @param {URLSearchParams} state
   * @param {() => void} onChange
   */
  constructor(state, onChange) {
    this.onChange = onChange;
    /** The number of the question that sorts, from 1; negative for largest first, and 0 for none. */
    this.sort = Number(state.get("sort")) || 0;
    for (const fields of state.getAll("filter").map((each) => new URLSearchParams(each))) {
      this.filters.set(Number(fields.get("question")) - 1, filterOf(fields, fields.getAll("hide")));
    }
  }

  /** For the page's address. */
  state() {
    const filter = [...this.filters].map(([at, { hidden, ...range }]) => {
      const fields = [["question", `${at + 1}`], ...hidden.map((key) => ["hide", key]), ...Object.entries(range)];
      return String(new URLSearchParams(fields.filter(([, value]) => value)));
    });
    return { sort: this.sort || null, filter };
  }

  clear() {
    this.filters.clear();
    this.onChange();
  }

  /**
   * @template {Row} T
   * @param {T[]} rows
   */
  apply(rows) {
    const kept = rows.filter((row) => [...this.filters].every(([at, filter]) => passes(row.answers[at], filter)));
    const sorting = (/** @type {Row} */ row) => typed(row.answers[Math.abs(this.sort) - 1]);
    return this.sort ? kept.sort((a, b) => compareValues(sorting(a), sorting(b), Math.sign(this.sort))) : kept;
  }

  /**
   * The buttons beside a question.
   * @param {string} question
   * @param {number} at
   * @param {() => Row[]} rows
   */
  controls(question, at, rows) {
    const direction = Math.abs(this.sort) === at + 1 ? Math.sign(this.sort) : 0;
    const sorter = iconButton(["down", "sort", "up"][direction + 1], say("sortBy", { question }), () => {
      this.sort = [0, at + 1, -this.sort][direction + 1];
      this.onChange();
    });
    const filter = iconButton("filter", say("filterBy", { question }), () => this.#ask(question, at, rows()));
    Object.assign(sorter, { value: `sort ${at}`, ariaPressed: direction !== 0 });
    Object.assign(filter, { value: `filter ${at}`, ariaPressed: this.filters.has(at) });
    return h("span.sifting", sorter, filter);
  }

  /**
   * @param {string} question
   * @param {number} at
   * @param {Row[]} rows
   */
  async #ask(question, at, rows) {
    const answers = rows.map((row) => row.answers[at]);
    const values = answers.map(typed).sort(compareValues);
    const distinct = values.filter(({ key }, index) => key !== values[index - 1]?.key);
    const before = this.filters.get(at);
    const boxes = distinct.map(({ key }) => h("input", { type: "checkbox", checked: !before?.hidden.includes(key) }));
    const choices = distinct.map(({ key, label }, index) => {
      const count = values.filter((each) => each.key === key).length;
      return h(
        "label.choice",
        boxes[index],
        h("span", { lang: languageOf(label) }, label),
        h("span.muted", `${count}`),
      );
    });
    const all = h("input", { type: "checkbox", checked: !before?.hidden.length });
    all.onchange = () => {
      for (const box of boxes) box.checked = all.checked;
    };
    const body = [rangeFields(answers, before), h("div.values", h("label.choice", all, say("selectAll")), choices)];
    const reply = await prompt({ title: question, body, yes: say("apply"), no: say("showAll") });
    if (!reply) return;
    const hidden = distinct.filter((_, index) => !boxes[index].checked).map(({ key }) => key);
    const filter = filterOf(new URLSearchParams(reply), hidden);
    if (reply.choice === "yes" && (hidden.length || filter.from || filter.to)) this.filters.set(at, filter);
    else this.filters.delete(at);
    this.onChange();
  }
}

/**
 * @param {URLSearchParams} fields
 * @param {string[]} hidden
 * @returns {Filter}
 */
function filterOf(fields, hidden) {
  const [from, to, unit] = ["from", "to", "unit"].map((name) => fields.get(name) ?? "");
  return { hidden, from, to, unit };
}

/**
 * Bounds, if some answers are numbers or dates.
 * @param {(Answer | undefined)[]} answers
 * @param {Filter | undefined} filter
 */
function rangeFields(answers, filter) {
  const values = answers.flatMap((answer) => answer?.value ?? []);
  const numbers = values.filter(({ normal }) => typeof normal === "number");
  const dates = values.filter(({ kind }) => kind === "date");
  const bounded = dates.length > numbers.length ? dates : numbers;
  if (!bounded.length) return null;
  const units = new Map(bounded.map(({ kind, unit }) => [`${kind} ${unit ?? ""}`, unit ?? ""]));
  const options = [...units].map(
    ([key, unit]) => new Option(say(`unit_${unit}`, {}, unit), key, false, key === filter?.unit),
  );
  const type = bounded === dates ? "date" : "number";
  return h(
    "div.row.range",
    h("label.field", say("lowest"), h("input", { name: "from", type, step: "any", value: filter?.from })),
    h("label.field", say("highest"), h("input", { name: "to", type, step: "any", value: filter?.to })),
    h("label.field", { hidden: type === "date" }, say("unit"), h("select", { name: "unit" }, options)),
  );
}

/**
 * @param {Answer | undefined} answer
 * @param {Filter} filter
 */
function passes(answer, { hidden, from, to, unit }) {
  const { key, scale, size } = typed(answer);
  if (hidden.includes(key)) return false;
  if (!from && !to) return true;
  const [kind, name] = unit.split(/ (.*)/);
  const [least, most] = [from, to].map((bound) => measured(kind, kind === "date" ? bound : Number(bound), name));
  const day = typeof size === "string" ? size.split("t")[0] : size; // without its time
  return scale === least.scale && (!from || day >= least.size) && (!to || day <= most.size);
}
