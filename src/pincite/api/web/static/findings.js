// The findings of a check, beside the document.

import { follow, hasEnded } from "./api.js";
import { fill, h, languageOf } from "./dom.js";
import { Evidence } from "./evidence.js";
import { copyLinkButton, jobLink, remember } from "./links.js";
import { jobTools } from "./naming.js";
import { badge, failure, highlightsButton, notesList, toneOf, working } from "./parts.js";
import { Workspace } from "./reader.js";
import { SignOffBar, signedCount } from "./sign-off.js";
import { say } from "./words.js";

export async function findingsView(main, { job, state, signal }) {
  const ids = job.request.document_ids;
  const [heading, body] = [h("h2.name", say("findings")), h("div.turns")];
  const toolbar = h("div.toolbar", heading, copyLinkButton());
  const workspace = await Workspace.open(ids, h("section.panel", toolbar, body), say("findings"), signal);
  heading.after(...jobTools(job, `${say("type_check")}: ${workspace.title}`));
  fill(main, workspace.element);
  if (!hasEnded(job)) {
    const progress = working(job);
    fill(body, h("div.turn", progress.element));
    workspace.showFirst();
    Object.assign(job, await follow(job.id, progress.onEvent, signal));
  }
  if (job.status !== "succeeded") return void fill(body, h("div.turn", failure(job)));

  const { findings, notes } = job.result;
  const cards = findings.map((finding, number) =>
    findingCard(finding, ids.length > 1, (index, places, byUser) => {
      remember(jobLink(job.id, { finding: number + 1, cite: index + 1 }));
      workspace.show(places, byUser);
    }),
  );
  heading.textContent = findings.length ? say("findingCount", { count: findings.length }) : say("noFindings");
  fill(
    body,
    notes.length > 0 && h("div.turn", notesList(notes)),
    cards.length ? cards.map((card) => card.element) : h("p.intro", say("noFindingsHelp")),
  );
  const signed = h("p.toolbar.muted");
  const onChange = () => fill(signed, signedCount(findings));
  for (const [at, entry] of findings.entries()) {
    const bar = new SignOffBar({ jobId: job.id, address: `${at + 1}`, entry, reader: workspace.reader, onChange });
    cards[at].element.append(bar.element);
  }
  if (!cards.length) return void workspace.showFirst();
  body.before(onChange());
  toolbar.append(
    highlightsButton(
      () => [job.id],
      () => job.name ?? workspace.title,
    ),
  );
  const linked = cards[Number(state.get("finding")) - 1];
  linked?.element.scrollIntoView();
  (linked ?? cards[0]).evidence.choose(Number(state.get("cite")) - 1);
}

function findingCard({ kind, message, citations }, withDocument, onChoose) {
  const sided =
    kind === "conflict" ? citations.map((each, index) => ({ ...each, side: each.side ?? index + 1 })) : citations;
  const evidence = new Evidence(sided, { differs: true, withDocument, onChoose });
  const claim = h("p.claim", { lang: languageOf(message) }, message);
  const card = h(`div.answer.${toneOf(kind)}`, h("div.verdict", badge(kind)), claim, evidence.element);
  return { evidence, element: h("article.turn", card) };
}
