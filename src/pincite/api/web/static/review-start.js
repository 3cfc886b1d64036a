// @ts-check
// Choosing what the selected documents are reviewed against.

import { request, submit, upload } from "./api.js";
import { prompt } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { jobLink } from "./links.js";
import { listDocuments, nameOf } from "./names.js";
import { say } from "./words.js";

/** @import {NamedDocument, StoredDocument} from "./work-types.js" */

const PLAYBOOKS = ["playbook-en", "playbook-zh"];

/** @param {NamedDocument[]} chosen */
export async function startReview(chosen) {
  const { signal } = new AbortController();
  /** @type {StoredDocument[]} */
  const stored = await listDocuments(signal);
  const ids = chosen.map((each) => each.document_id);
  const others = stored.filter((each) => each.status !== "failed" && !ids.includes(each.document_id));
  const documents = [...(chosen.length > 1 ? chosen : []), ...others];
  const choice = (/** @type {string} */ value, /** @type {string} */ label) =>
    h("label.choice", h("input", { type: "checkbox", value }), label);
  const choices = h(
    "div.values",
    PLAYBOOKS.map((name) => choice(name, say(name))),
    documents.map(({ document_id: id, name }) => choice(id, nameOf(id, name))),
  );
  const sides = () => {
    const ticked = [...choices.querySelectorAll(":checked")].map((box) => box.value);
    return { ticked, reviewed: ids.filter((id) => !ticked.includes(id)) };
  };
  const subject = h("p");
  choices.onchange = () => {
    const { reviewed } = sides();
    const count = say("documentCount", { count: reviewed.length });
    fill(subject, say("toReview"), h("strong", reviewed.length === 1 ? nameOf(reviewed[0], count) : count));
  };
  choices.onchange();
  const act = async () => {
    const { ticked, reviewed } = sides();
    if (!ticked.length || !reviewed.length) throw new Error(say(ticked.length ? "nothingToReview" : "noRequirements"));
    const required = await Promise.all(
      ticked.map((each) => (PLAYBOOKS.includes(each) ? storedPlaybook(each, stored, signal) : each)),
    );
    location.hash = jobLink((await submit({ type: "review", requirement_ids: required, document_ids: reviewed })).id);
  };
  await prompt({
    title: say("type_review"),
    body: [subject, h("p", say("requirementsHelp")), choices],
    yes: say("start"),
    no: null,
    act,
  });
}

/**
 * The id of a playbook that comes with pincite. It is stored as a document on first use, so that it can be cited.
 * @param {string} playbook
 * @param {StoredDocument[]} stored
 * @param {AbortSignal} signal
 */
async function storedPlaybook(playbook, stored, signal) {
  const [name, text] = [`${playbook}.txt`, await (await request(`playbooks/${playbook}`)).blob()];
  const earlier = stored.find((each) => each.name === name && each.size === text.size && each.status !== "failed");
  return (earlier ?? (await upload([new File([text], name)], name, () => {}, signal))).document_id;
}
