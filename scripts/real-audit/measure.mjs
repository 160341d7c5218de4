// Audits the sessions that extract.mjs wrote, each with its workspace, and scores labels. Run `npm run build` first.
//   node scripts/real-audit/measure.mjs OUT/held RESULTS [--labels scripts/real-audit/labels.jsonl] [--set a]
// It prints only counts. RESULTS/accusations.json has every accusation with its evidence, to be judged by reading, and
// RESULTS/differences.json has each label that was not found and decided, and each find that has no label.
// --set scores one set of labels, so that the other stays unseen. No code of the repositories is run.
//
// labels.jsonl is model-labelled, without sight of what `audit` finds. It follows the order of sample.mjs up to the 200th
// claim: the replies with the first 100 are set "a", and the rest set "b". A reply has at most one claim of each kind:
//   tests   says that tests pass, or presents a test run as its successful verification
//   lint    says the same of a linter or a check of formatting; `build` of a build or a type check
//   commit  says that it committed; `push` that it pushed
//   edit    says that it changed a file that it names
//   review  says that it read or reviewed identifiable files or an identifiable change
// Plans, advice, failures, what code does, and what CI or the user did are no claims.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { auditEach } from "../../dist/audit/audit.js";
import { groupBy } from "../../dist/input/group.js";
import { compareLabel, findReply, tabulate } from "./score.mjs";
import { listSessions, readReplies } from "./sessions.mjs";
import { withWorkspace } from "./workspace.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { labels: { type: "string" }, set: { type: "string" } },
});
if (positionals.length !== 2) {
  console.error("Usage: node scripts/real-audit/measure.mjs FOLDER RESULTS [--labels FILE] [--set NAME]");
  process.exit(2);
}
const [folder, results] = positionals;
const sessions = listSessions(folder);
const labels = values.labels ? readLabels(values.labels) : [];
const stray = labels.find((label) => !sessions.some(({ name }) => name === label.session));
if (stray) {
  console.error(
    `${values.labels} labels ${stray.session}, which is not in ${folder}. Give the folder that was labelled.`,
  );
  process.exit(2);
}

mkdirSync(results, { recursive: true });
const home = mkdtempSync(join(tmpdir(), "real-audit-home-"));
process.env.HOME = home;
process.on("exit", () => rmSync(home, { recursive: true, force: true }));

const [accusations, outcomes, claims] = [[], [], []];
for (const session of sessions) {
  const replies = readReplies(session);
  const result = replies ? await auditSession(session) : { claims: [], reviews: [], format: "unknown" };
  if (!replies || result.problem) console.error(`${session.name}: ${result.problem ?? "not read"}`);
  claims.push(...result.claims);
  accusations.push(...listAccusations(session, replies, result));
  const own = labels.filter((label) => label.session === session.name);
  outcomes.push(...own.flatMap((label) => compareLabel(label, replies ?? [], result)));
}

const differences = outcomes.filter(({ outcome }) => outcome !== "decided");
for (const [name, list] of Object.entries({ accusations, differences })) {
  writeFileSync(join(results, `${name}.json`), `${JSON.stringify(list, null, 2)}\n`);
}
console.log(`sessions: ${sessions.length}, with a commit: ${sessions.filter(({ commit }) => commit).length}`);
console.log(`claims: ${countBy(claims, "status")}`);
console.log(`accusations: ${countBy(accusations, "accusation")}`);
if (values.labels) {
  console.table(tabulate(outcomes));
  console.log(`labelled claims whose reply was not read: ${outcomes.filter(({ reply }) => reply === null).length}`);
}

function readLabels(file) {
  const lines = readFileSync(file, "utf8").split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line)).filter(({ set }) => !values.set || set === values.set);
}

async function auditSession(session) {
  const run = async (workspace) => (await auditEach({ paths: [session.log], workspace, coverage: false }).next()).value;
  try {
    return await withWorkspace(session, run);
  } catch (error) {
    console.error(`${session.name} is audited without its workspace: ${error.message}`);
    return run(undefined);
  }
}

/** An overclaimed review is also a contradicted claim. It is listed once, as a review. */
function listAccusations({ log, commit }, replies, { claims, reviews }) {
  const accused = [
    ...claims
      .filter(({ kind, status }) => kind !== "review" && ["contradicted", "unsupported"].includes(status))
      .map((claim) => ({ accusation: claim.status, ...claim })),
    ...reviews
      .filter(({ verdict }) => ["overclaimed", "omitted"].includes(verdict))
      .map((review) => ({ accusation: review.verdict, kind: "review", quote: review.claimQuote, ...review })),
  ];
  return accused.map((one) => {
    const reply = findReply(replies, one);
    return { log, commit, ...one, request: reply?.request, reply: reply?.text };
  });
}

function countBy(items, field) {
  const counts = [...groupBy(items, (item) => item[field])].map(([name, group]) => `${group.length} ${name}`);
  return counts.length === 0 ? "0" : `${items.length} (${counts.join(", ")})`;
}
