// @ts-check
// The form of a correction: the right value, and the words that prove it.

import { button, fill, h, iconButton, languageOf, unlessBusy } from "./dom.js";
import { selectedWords } from "./selection.js";
import { say } from "./words.js";

/** @import {Words} from "./selection.js" */

/** @type {HTMLFormElement | null} Selected words go to the form that was opened last. */
let newest = null;

/**
 * @param {object} options
 * @param {string} options.value
 * @param {Words[]} options.words Offered until others are selected.
 * @param {string[]} [options.choices]
 * @param {boolean} [options.needsWords]
 * @param {HTMLInputElement} options.note
 * @param {(value: string, spans: object[]) => Promise<void>} options.onSave
 * @param {() => void} options.onCancel
 */
export function correctionForm({ value, words, choices, needsWords, note, onSave, onCancel }) {
  /** @type {Words[]} What the next selection does not replace. */
  let kept = [];
  const options = choices?.map((choice) => new Option(say(choice), choice));
  const attributes = { name: "value", required: true, "aria-label": say("rightValue") };
  const field = options
    ? h("select", attributes, options)
    : h("input", { ...attributes, value, maxlength: 2000, autocomplete: "off" });
  const [list, save] = [h("ul.chosen-words"), h("button.primary", say("save"))];
  const more = button(".link", say("addWords"), () => keep(words));

  /** @param {Words[]} chosen */
  function show(chosen) {
    words = chosen;
    const item = (/** @type {Words} */ each) =>
      h(
        "li",
        h("span.words", { lang: languageOf(each.cited_text) }, each.cited_text),
        iconButton("close", say("removeWords"), () => keep(words.filter((other) => other !== each))),
      );
    fill(list, words.map(item));
    more.hidden = words.length === kept.length;
    save.disabled = Boolean(needsWords) && !words.length;
  }

  /** @param {Words[]} chosen */
  function keep(chosen) {
    kept = chosen;
    show(chosen);
  }

  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const spans = words.map(({ document_id, parse_id, start, end }) => ({ document_id, parse_id, start, end }));
    unlessBusy(save, () => onSave(field.value, spans));
  };
  const form = h(
    "form",
    { onsubmit },
    h("label.row", say("rightValue"), field),
    h("p.muted", say("selectWords"), " ", more),
    list,
    h("div.row", note, button("", say("cancel"), onCancel), save),
  );
  document.addEventListener("selectionchange", function take() {
    if (!form.isConnected) return document.removeEventListener("selectionchange", take);
    const selected = form === newest && selectedWords();
    if (selected) show([...kept.filter((each) => !overlap(each, selected)), selected]);
  });
  newest = form;
  show(words);
  return form;
}

/**
 * @param {Words} a
 * @param {Words} b
 */
const overlap = (a, b) => a.document_id === b.document_id && a.start < b.end && b.start < a.end;
