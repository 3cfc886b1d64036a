// @ts-check
// The fields in which a grid's questions are chosen, typed or imported. The server says which lines are questions.

import { get, request } from "./api.js";
import { notify } from "./dialogs.js";
import { button, h } from "./dom.js";
import { draft, saveDraft } from "./drafts.js";
import { say, sayError } from "./words.js";

export class ChecklistField {
  static async open() {
    return new ChecklistField((await get("checklists")).checklists);
  }

  /** @param {{name: string, questions: string[]}[]} shipped */
  constructor(shipped) {
    const names = shipped.map(({ name }) => new Option(say(`checklist_${name}`, {}, name), name));
    this.picker = h("select", { "aria-label": say("checklist") }, new Option(say("ownQuestions"), ""), names);
    this.field = h("textarea", { rows: 10, oninput: () => this.#save() });
    this.problem = h("p.error", { role: "alert" });
    // Each entry of the menu keeps what was typed under it.
    const show = () => {
      const questions = shipped[this.picker.selectedIndex - 1]?.questions ?? [];
      this.field.value = draft(`checklist ${this.picker.value}`) ?? questions.join("\n");
      saveDraft("checklist", this.picker.value);
    };
    this.picker.value = draft("checklist") ?? "";
    this.picker.onchange = show;
    show();
    const file = h("input", { type: "file", hidden: true });
    file.onchange = () => {
      this.#import(file.files[0]);
      file.value = "";
    };
    const chooser = button("", say("checklistFile"), () => file.click());
    this.elements = [
      h("div.field", say("checklist"), h("div.row", this.picker, chooser, file)),
      h("label.field", say("questions"), this.field),
      this.problem,
    ];
  }

  async questions() {
    /** @type {string} */
    const text = this.field.value;
    const lines = text.split("\n").filter((line) => line.trim()).length;
    const questions = await questionsIn(new File([text], "checklist.txt")).catch((error) => {
      throw ["empty_checklist", "empty_file"].includes(error.code) ? new Error(say("noQuestions")) : error;
    });
    if (lines > questions.length) notify(say("linesLeftOut", { count: lines - questions.length }));
    return questions;
  }

  /** @param {File} file */
  async #import(file) {
    try {
      const questions = await questionsIn(file);
      this.field.value = [this.field.value.trimEnd(), ...questions].filter(Boolean).join("\n");
      this.problem.textContent = "";
      this.#save();
    } catch (error) {
      this.problem.textContent = sayError(error);
    }
  }

  #save() {
    saveDraft(`checklist ${this.picker.value}`, this.field.value);
  }
}

/**
 * @param {File} file
 * @returns {Promise<string[]>}
 */
async function questionsIn(file) {
  const body = new FormData();
  body.append("file", file);
  const options = { method: "POST", body };
  return (await (await request("checklists", options)).json()).questions;
}
