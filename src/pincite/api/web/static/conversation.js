// Questions and their answers, beside the document.

import { answerCard } from "./answers.js";
import { follow, get, hasEnded, jobPath, list, randomId, submit } from "./api.js";
import { button, fill, h, languageOf } from "./dom.js";
import { draft, saveDraft } from "./drafts.js";
import { clearChosenQuotes } from "./evidence.js";
import { showRecent } from "./history.js";
import { copyLinkButton, jobLink, readLink, remember, setTitle } from "./links.js";
import { placeOf } from "./marks.js";
import { failure, highlightsButton, working } from "./parts.js";
import { Workspace } from "./reader.js";
import { say } from "./words.js";

const LONGEST_QUESTION = 8000;
const MOST_EXPORTED = 200;

/** Starts from `documentIds`, or from `job`, whose whole conversation is then shown. */
export async function conversationView(main, { job, documentIds = job.request.document_ids, state, signal }) {
  const known = job?.request.conversation_id;
  const earlier = known ? (await list("jobs", { conversation_id: known }, signal)).reverse() : [job].filter(Boolean);
  const jobs = await Promise.all(earlier.map((each) => (each.id === job.id ? job : get(jobPath(each.id), signal))));
  const conversation = new Conversation(documentIds, known ?? `web-${randomId()}`, signal);
  const workspace = await Workspace.open(documentIds, conversation.element, say("conversation"), signal);
  Object.assign(conversation, { workspace, name: job?.name });
  setTitle(job?.name ?? workspace.title);
  fill(main, workspace.element);
  const turns = jobs.map((each) => conversation.add(each));
  const linked = turns[jobs.indexOf(job)];
  linked?.element.scrollIntoView();
  if (linked?.cites || (linked?.evidence?.citations.length && state.has("cite")))
    linked.evidence.choose(Number(state.get("cite")) - 1);
  else if (/^\d+-\d+$/.test(state.get("span"))) workspace.show([linkedPlace(documentIds[0], state)], true);
  else workspace.showFirst();
  conversation.field.focus();
  if (job || documentIds.length > 1) return;
  const [recent, filters] = [h("section.recent"), { type: "ask", document_id: documentIds[0] }];
  if (await showRecent(recent, say("earlierConversations"), filters, signal)) conversation.intro.append(recent);
}

/** The words that a link names by their span, as those of an assistant's quotes do. */
function linkedPlace(documentId, state) {
  const [start, end] = state.get("span").split("-").map(Number);
  return placeOf({ document_id: documentId, parse_id: state.get("parse") ?? undefined, start, end });
}

class Conversation {
  #citing = [];
  #following = Promise.resolve();

  constructor(documentIds, id, signal) {
    Object.assign(this, { documentIds, id, signal });
    const attributes = {
      rows: 2,
      maxlength: LONGEST_QUESTION,
      placeholder: say("askHint"),
      "aria-label": say("question"),
    };
    this.field = h("textarea", { ...attributes, onkeydown: (event) => this.#onKey(event) });
    this.field.oninput = () => this.#type(this.field.value);
    this.field.value = draft(`question ${documentIds}`) ?? "";
    const examples = say("askExamples")
      .split("\n")
      .map((example) => h("li", example));
    this.intro = h("div.intro", h("p", say("askIntro")), h("h4", say("forExample")), h("ul", examples));
    this.turns = h("div.turns", { role: "log" }, this.intro);
    this.exporter = highlightsButton(
      () => this.#citing.slice(-MOST_EXPORTED),
      () => this.name ?? this.workspace.title,
    );
    this.fresh = h("a.button.quiet", { href: readLink(documentIds), hidden: true }, say("newConversation"));
    this.exporter.hidden = true;
    this.element = h(
      "section.panel",
      h("div.toolbar", h("h2.name", say("conversation")), this.fresh, this.exporter),
      this.turns,
      h(
        "div.composer",
        this.field,
        button(".primary", say("type_ask"), () => this.#ask()),
      ),
    );
  }

  add(job) {
    const question = job.request.question ?? "";
    const body = h("div");
    const heading = h(
      "header",
      h("h3", { lang: languageOf(question) }, question),
      copyLinkButton(() => jobLink(job.id)),
    );
    const turn = { body, element: h("article.turn", heading, body) };
    this.intro.remove();
    this.fresh.hidden = false;
    this.turns.append(turn.element);
    if (hasEnded(job)) this.#finish(turn, job);
    else this.#follow(turn, job);
    return turn;
  }

  /** The server answers a conversation in order, so one stream at a time is enough. */
  #follow(turn, job) {
    const [progress, preview] = [working(job), h("p.claim.preview", { "aria-hidden": true })];
    fill(turn.body, preview, progress.element);
    const onEvent = (type, data) => {
      if (type === "progress") progress.update(data);
      if (type === "text") preview.append(data.text);
      if (type === "restart") fill(preview);
    };
    this.#following = this.#following.then(async () => {
      const ended = await follow(job.id, onEvent, this.signal).catch((error) => ({ status: "failed", error }));
      if (this.signal.aborted) return;
      this.#finish(turn, ended);
      this.#present(turn);
    });
  }

  #finish(turn, job) {
    if (job.status !== "succeeded") return void fill(turn.body, failure(job));
    const onChoose = (index, places, byUser) => {
      remember(jobLink(job.id, { cite: index + 1 }));
      this.workspace.show(places, byUser);
    };
    const { element, evidence } = answerCard(job.result, { withDocument: this.documentIds.length > 1, onChoose });
    // What a `not_found` answer cites is only near the mark, so it is not shown unasked.
    Object.assign(turn, { evidence, cites: job.result.citations.length > 0 && job.result.status !== "not_found" });
    fill(turn.body, element);
    if (job.result.citations.length) this.#citing.push(job.id);
    this.exporter.hidden = !this.#citing.length;
  }

  #type(text) {
    if (this.field.value !== text) this.field.value = text;
    saveDraft(`question ${this.documentIds}`, text);
  }

  async #ask() {
    const question = this.field.value.trim();
    this.field.focus();
    if (!question) return;
    this.#type("");
    const request = { type: "ask", question, document_ids: this.documentIds, conversation_id: this.id };
    const job = await submit({ ...request, skip_unreadable: true }).catch((error) => {
      this.#type(this.field.value || question);
      throw error;
    });
    if (this.signal.aborted) return;
    remember(jobLink(job.id));
    this.#present(this.add(job));
  }

  /** The marks of an earlier answer must not pass for the proof of this one. */
  #present({ element, cites, evidence }) {
    element.scrollIntoView();
    if (cites) return evidence.choose(0);
    clearChosenQuotes();
    this.workspace.reader.clear();
  }

  #onKey(event) {
    // Enter also confirms a word in a Chinese input method; Safari tells that only by the key code.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    this.#ask();
  }
}
