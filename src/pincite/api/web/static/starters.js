// What can be done with the chosen documents, and the questions to settle first.

import { submit } from "./api.js";
import { ChecklistField } from "./checklist.js";
import { startCollecting } from "./collections.js";
import { prompt } from "./dialogs.js";
import { h } from "./dom.js";
import { amendmentsLink, jobLink, readLink } from "./links.js";
import { nameOf } from "./names.js";
import { startReview } from "./review-start.js";
import { say } from "./words.js";

/** By name: the fewest documents it needs, and how it starts. */
export const STARTERS = {
  ask: { least: 1, start: (documents) => (location.hash = readLink(idsOf(documents))) },
  check: {
    least: 1,
    start: (documents) => run({ type: "check", document_ids: idsOf(documents), skip_unreadable: true }),
  },
  brief: {
    least: 1,
    start: (documents) => run({ type: "brief", document_ids: idsOf(documents), skip_unreadable: true }),
  },
  amendments: { least: 2, start: (documents) => (location.hash = amendmentsLink(idsOf(documents))) },
  compare: { least: 2, start: startComparison },
  grid: { least: 1, start: startGrid },
  review: { least: 1, start: startReview },
  collect: { least: 1, start: startCollecting },
};

const idsOf = (documents, except) => documents.map((each) => each.document_id).filter((id) => id !== except);
const optionsOf = (documents) => documents.map(({ document_id: id, name }) => new Option(nameOf(id, name), id));
const baseField = (options, help) =>
  h("label.field", say("baseDocument"), h("select", { name: "base" }, options), h("span.muted", say(help)));

async function run(job) {
  location.hash = jobLink((await submit(job)).id);
}

async function startComparison(documents) {
  const body = baseField(optionsOf(documents), "baseHelp");
  const act = ({ base }) => run({ type: "compare", base_id: base, document_ids: idsOf(documents, base) });
  await prompt({ title: say("type_compare"), body, yes: say("start"), act });
}

async function startGrid(documents) {
  const checklist = await ChecklistField.open();
  const body = [
    checklist.elements,
    documents.length > 1 && baseField([new Option(say("noBase"), ""), optionsOf(documents)], "gridBaseHelp"),
  ];
  const act = async ({ base }) => {
    const questions = await checklist.questions();
    await run({ type: "grid", questions, base_id: base || null, document_ids: idsOf(documents, base) });
  };
  await prompt({ title: say("type_grid"), body, yes: say("start"), act });
}
