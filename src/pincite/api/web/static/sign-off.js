// @ts-check
// Confirming, correcting or dismissing one entry of a result.

import { jobPath, request } from "./api.js";
import { correctionForm } from "./correction.js";
import { prompt } from "./dialogs.js";
import { button, fill, h, languageOf } from "./dom.js";
import { Evidence } from "./evidence.js";
import { isSameSpan, placeOf } from "./marks.js";
import { SIGNER } from "./session.js";
import { say, sayMoment } from "./words.js";

/** @import {SignOff, Signable} from "./work-types.js" */

const TONES = { confirmed: "good", corrected: "info", dismissed: "plain" };

/**
 * A sign-off's badge, and the right value if it gives one.
 * @param {SignOff | null | undefined} signOff
 * @param {(value: string) => string} [sayValue]
 */
export function signedMark(signOff, sayValue = (value) => value) {
  if (!signOff) return null;
  const { decision, value, outdated } = signOff;
  const text = value && sayValue(value.text);
  return h(
    `span.signed.${decision}`,
    h(`span.badge.${outdated ? "warn" : TONES[decision]}`, say(decision), outdated && ` · ${say("outdated")}`),
    text && h("strong", { lang: languageOf(text) }, text),
  );
}

/** @param {SignOff} signOff */
export const signature = ({ by, at }) =>
  h("span.muted", { title: new Date(at).toLocaleString() }, [by, sayMoment(at)].filter(Boolean).join(" · "));

/** @param {Signable} entry */
export const isSettled = (entry) => Boolean(entry.sign_off && !entry.sign_off.outdated);

/** @param {Signable} entry */
export const isDismissed = (entry) => isSettled(entry) && entry.sign_off?.decision === "dismissed";

/** @param {Signable[]} entries */
export const signedCount = (entries) =>
  say("signedCount", { done: entries.filter(isSettled).length, total: entries.length });

/**
 * @typedef {object} Signing
 * @property {string} jobId
 * @property {string} address "4", or "2-4" in a batch.
 * @property {Signable} entry Its `sign_off` is kept up to date.
 * @property {any} reader Where words are selected.
 * @property {() => void} onChange
 * @property {string} [documentId] Where words are selected if it cites none.
 * @property {string[]} [choices] The only values that a correction may have.
 * @property {boolean} [needsWords]
 */

/**
 * A grid's cell as a person has left it: with the right value, or with none.
 * @template {Signable} T
 * @param {T} answer
 */
export function asSigned(answer) {
  const signOff = answer.sign_off;
  if (signOff?.value) return { ...answer, value: signOff.value };
  return isDismissed(answer) ? { ...answer, value: null, status: "dismissed" } : answer;
}

/** The controls under an entry, or its sign-off. */
export class SignOffBar {
  /** @param {Signing} signing */
  constructor(signing) {
    this.signing = signing;
    this.element = h("div.sign-off", { role: "group", "aria-label": say("signOff") });
    this.note = h("input", { type: "text", maxlength: 4000, placeholder: say("note"), "aria-label": say("note") });
    this.#draw();
  }

  #draw(changing = false) {
    const { entry, choices, reader } = this.signing;
    const signOff = entry.sign_off;
    const hadFocus = this.element.contains(document.activeElement);
    const sayValue = (/** @type {string} */ value) => (choices ? say(value) : value);
    const onChoose = (/** @type {number} */ _, /** @type {object[]} */ places) => reader.show(places);
    const was = signOff?.signed.value?.text ?? signOff?.signed.answer ?? "";
    const proof = signOff?.citations.filter((own) => !entry.citations.some((each) => isSameSpan(own, each))) ?? [];
    const record = signOff && [
      h(
        "div.row",
        signedMark(signOff, sayValue),
        signature(signOff),
        !changing && isSettled(entry) && button(".quiet", say("changeSignOff"), () => this.#draw(true)),
        button(".quiet", say("withdraw"), () => this.#send("DELETE")),
      ),
      signOff.outdated && h("p.notes", say("outdatedHelp", { was: sayValue(was) })),
      signOff.note && h("p.claim", { lang: languageOf(signOff.note) }, signOff.note),
      proof.length > 0 && new Evidence(proof, { numbered: false, onChoose }).element,
    ];
    this.note.value ||= signOff?.note ?? "";
    fill(this.element, record, (changing || !isSettled(entry)) && this.#controls());
    if (hadFocus) this.element.querySelector("button").focus();
  }

  #controls() {
    const signer = localStorage.getItem(SIGNER);
    const control = (/** @type {string} */ word, /** @type {() => void} */ action) =>
      button("", say(word), action, { title: say(`help_${word}`) });
    const name = signer ? say("signingAs", { name: signer }) : say("yourName");
    const rename = () => askForName().then(() => this.#draw(true));
    return h(
      "div.row",
      control("confirm", () => this.#decide({ decision: "confirmed" })),
      control("correct", () => this.#correct()),
      control("dismiss", () => this.#decide({ decision: "dismissed" })),
      this.note,
      signer !== null && button(".quiet", name, rename, { title: say("yourNameHelp") }),
    );
  }

  async #correct() {
    const { entry, reader, documentId, choices, needsWords } = this.signing;
    const earlier = entry.sign_off?.decision === "corrected" ? entry.sign_off : entry;
    const form = correctionForm({
      value: earlier.value?.text ?? "",
      words: earlier.citations.filter((citation) => !citation.superseded),
      choices,
      needsWords,
      note: this.note,
      onSave: (value, spans) => this.#decide({ decision: "corrected", value, spans }),
      onCancel: () => this.#draw(),
    });
    fill(this.element, form);
    const [first] = entry.citations;
    await reader.show([first ? placeOf(first, entry.citations) : { documentId }]);
    await reader.first.showText();
    form.elements.value.focus();
  }

  /** @param {object} decision */
  async #decide(decision) {
    if (localStorage.getItem(SIGNER) === null && !(await askForName())) return;
    await this.#send("PUT", { ...decision, note: this.note.value, by: localStorage.getItem(SIGNER) });
  }

  /**
   * @param {string} method
   * @param {object} [json]
   */
  async #send(method, json) {
    const { jobId, address, entry, reader, onChange } = this.signing;
    const options = { method, json };
    const reply = await request(`${jobPath(jobId)}/sign-offs/${address}`, options);
    entry.sign_off = json ? await reply.json() : null;
    this.note.value = "";
    this.#draw();
    if (!reader.signal.aborted) onChange();
  }
}

async function askForName() {
  const field = h("input", { name: "by", maxlength: 200, autocomplete: "name", value: localStorage.getItem(SIGNER) });
  const body = h("label.field", say("yourName"), field, h("span.muted", say("yourNameHelp")));
  const reply = await prompt({ title: say("whoSigns"), body, yes: say("keyUse"), no: null });
  if (reply) localStorage.setItem(SIGNER, reply.by.trim());
  return Boolean(reply);
}
