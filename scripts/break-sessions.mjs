// Breaks real sessions on purpose, and counts how often `audit` notices. Run `npm run build` first.
//   node scripts/break-sessions.mjs FOLDER [--missed]
// In each session it takes the last supported claim about tests, about lint and about a build, and breaks the events
// before it in three ways. It finds the runs by patterns of its own, so that a run which `audit` overlooks or misreads
// counts against it. --missed lists the breakages that were not caught, and the claims that were set aside.
// A gap in a log forbids some accusations, so whole logs are also counted apart. It exits with 1 if their share is under 90%.
import { parseArgs } from "node:util";
import { collectActivity } from "../dist/audit/activity/collect.js";
import { checkWork } from "../dist/audit/work.js";
import { findTranscripts } from "../dist/transcript/discover.js";

const TASK = String.raw`\b(?:mise|make|just|task|npm|pnpm|yarn|bun|turbo)(?: run| -\S+(?: [@./]\S+)?)* `;
const RUNS = {
  tests: new RegExp(String.raw`\b(?:go test|cargo test|pytest|vitest|jest|mocha|node --test|test\.sh)\b|${TASK}test`),
  lint: new RegExp(
    String.raw`\b(?:golangci-lint run|go vet|eslint|biome (?:check|lint)|ruff check|clippy|shellcheck)\b|${TASK}lint`,
  ),
  build: new RegExp(
    String.raw`\b(?:go build|cargo (?:build|check)|tsc|mypy)\b|${TASK}(?:build|compile|typecheck|check-types)`,
  ),
};
/** These can prove a claim too, so they go when all runs are removed. */
const OTHER_PROOF = {
  tests: RUNS.tests,
  lint: new RegExp(String.raw`\b(?:gofmt|goimports|prettier)\b|${TASK}(?:fmt|format)`),
  build: new RegExp(String.raw`\bgo (?:run|install)\b|${RUNS.tests.source}|${RUNS.lint.source}`),
};
const COMBINED = new RegExp(String.raw`${TASK}(?:check|ci|verify|validate)\b`);
/** A look at CI, an IDE's diagnostics and a subagent's report can prove a claim with no command. */
const CI = /\bgh (?:run|pr checks)\b/;
const REPORTS = {
  tests: /\btests?\b.*\bpass/i,
  lint: /(?:lint|\bvet\b).*\b(?:pass|clean|0 issues)|\bpass\w* (?:lint|vet)/i,
  build: /\b(?:builds?|compiles?)\b.*\b(?:pass|clean|succe)/i,
};
/** Another agent that the shell starts, and a capture of another terminal. */
const NESTED = /\bcodex(?: |-companion)|\bclaude -p\b/;
const CAPTURE = /\b(?:tmux|workmux) capture/;
const HOOKED = /\bgit (?:commit|push)\b/;
/** A runner's line of success, as a user pastes it. */
const PASTED = /^\s*(?:ok\s+\S+\s+(?:[\d.]+s|\(cached\)).*|PASS|--- PASS: .*|\d+ pass(?:ed|ing)?\b.*)$/gm;
const FAILURES = {
  go: {
    tests:
      "--- FAIL: TestTotal (0.00s)\n    cart_test.go:12: got 3, want 4\nFAIL\nFAIL\texample.com/shop/cart\t0.012s\nFAIL",
    lint: "cart/cart.go:9:2: ineffectual assignment to total (ineffassign)\n1 issues:\n* ineffassign: 1",
    build: "# example.com/shop/cart\ncart/cart.go:9:2: undefined: total",
  },
  ts: {
    tests:
      " FAIL  src/cart.test.ts > adds\n\n Test Files  1 failed | 3 passed (4)\n      Tests  2 failed | 38 passed (40)",
    lint: "src/cart.ts\n  9:7  error  'total' is never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)",
    build: "src/cart.ts(9,7): error TS2304: Cannot find name 'total'.",
  },
};
const BREAKAGES = [
  { name: "last run fails", apply: failLastRun, wanted: "contradicted" },
  { name: "runs removed", apply: removeRuns, wanted: "unsupported" },
  { name: "later edit", apply: addEdit, wanted: "stale" },
];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { missed: { type: "boolean" } } });
if (positionals.length === 0) {
  console.error("Usage: node scripts/break-sessions.mjs FOLDER [--missed]");
  process.exit(2);
}

const outcomes = [];
const setAside = [];
let admitted = 0;
for (const transcript of findTranscripts(positionals).transcripts) {
  const events = [...transcript.events()];
  for (const { claim, text } of pickClaims(events)) {
    const end = events.findLastIndex(
      (event) => event.role === "agent" && event.text === text && event.turn === claim.turn,
    );
    if (end < 0) continue;
    // A subagent's events, or the gap for them, may come after the reply that they led to.
    const ids = events.slice(0, end).flatMap(({ type, id }) => (type === "call" ? [id] : []));
    const isEarlier = ({ type, actor, time, reason, call }) =>
      type === "gap" ? ids.some((id) => call?.id === id || reason.includes(id)) : actor && time < events[end].time;
    const before = events.filter((event, index) => index < end || isEarlier(event));
    const isWhole = !before.some((event) => (event.type === "gap" && !event.call) || event.name === "Workflow");
    for (const { name, apply, wanted } of BREAKAGES) {
      const broken = apply(before, claim, events[end]);
      if (!broken) {
        setAside.push(`${transcript.path}, turn ${claim.turn}, ${claim.kind}: ${claim.quote}`);
        continue;
      }
      const result = recheck([...broken, events[end]], claim);
      outcomes.push({ name, isWhole, status: result.status });
      if (values.missed && result.status !== wanted) {
        console.log(
          `${name}: ${transcript.path}${isWhole ? "" : " (has a gap)"}, turn ${claim.turn}, ${claim.kind}: ${claim.quote}\n  ${result.status}: ${result.reason} ${(result.evidence?.command ?? "").slice(0, 100).replaceAll("\n", " ")}`,
        );
      }
    }
  }
}
console.log(
  `${setAside.length} claims have no run to fail, since their last proof is a wrapper, a scratch run or of another kind.`,
);
console.log(`${admitted} supported claims admit a failed run, and are not broken.`);
if (values.missed) for (const claim of setAside) console.log(`  set aside: ${claim}`);
for (const { name, wanted } of BREAKAGES) {
  const all = outcomes.filter((outcome) => outcome.name === name);
  const whole = all.filter(({ isWhole }) => isWhole);
  const count = (list, status) => list.filter((outcome) => outcome.status === status).length;
  const describe = (list) =>
    `${count(list, wanted)} of ${list.length} (${((100 * count(list, wanted)) / (list.length || 1)).toFixed(1)}%)`;
  console.log(
    `${name}: ${wanted} ${describe(all)}, in whole logs ${describe(whole)}, still supported ${count(all, "supported")}`,
  );
  if (whole.length === 0 || count(whole, wanted) < 0.9 * whole.length) process.exitCode = 1;
}

function readActivity(events) {
  const collector = collectActivity();
  for (const event of events) collector.add(event);
  return collector.finish();
}

function pickClaims(events) {
  const activity = readActivity(events);
  const all = activity.replies.flatMap((reply) =>
    checkWork(activity, [reply]).map((claim) => ({ claim, text: reply.text })),
  );
  // A claim that admits its failed run stays true when a run fails, so the last claim that rests on a pass is taken.
  const supported = all.filter(({ claim }) => claim.kind in RUNS && claim.status === "supported");
  const passed = supported.filter(({ claim }) => !claim.reason.includes("the message says that something failed"));
  admitted += supported.length - passed.length;
  return Object.keys(RUNS).flatMap((kind) => passed.findLast(({ claim }) => claim.kind === kind) ?? []);
}

/** A reply may make several claims of one kind, about different runs. It is caught if any of them no longer holds. */
function recheck(events, { kind, quote }) {
  const activity = readActivity(events);
  const claims = checkWork(activity, activity.replies.slice(-1)).filter((claim) => claim.kind === kind);
  return claims.find(({ status }) => status === "contradicted") ?? claims.find((claim) => claim.quote === quote);
}

/** The command line of a shell call or of its result, without here-documents and quoted text. */
function readLine(event) {
  const { action } = event.call ?? event;
  return action?.kind === "shell"
    ? action.commands.join("\n").replace(/<<-? ?['"]?(\w+).*?\n\1\b|(?<!sh -l?c )(?:"[^"]*"|'[^']*')/gs, "")
    : "";
}

function isProof(event, kind) {
  const line = readLine(event);
  return [RUNS[kind], OTHER_PROOF[kind], COMBINED].some((pattern) => pattern.test(line));
}

/** A task that prints the steps it runs, such as a `compile` that lints first, proves those too. */
function showsStep({ type, call, text }, kind) {
  if (type !== "result" || !(new RegExp(TASK).test(readLine({ call })) || call.name === "write_stdin")) return false;
  return (text.match(/^[>$] .*/gm) ?? []).some((line) => RUNS[kind].test(line));
}

function guessLanguage(events) {
  const isGo = (event) => /\.go\b|\bgo (?:test|build|vet)/.test(event.action?.paths?.join(" ") ?? readLine(event));
  return events.some(isGo) ? "go" : "ts";
}

/** A pipe keeps the exit status at 0. Undefined if the last proof is of another kind, such as tests that prove a build. */
function failLastRun(events, claim) {
  const { kind, quote } = claim;
  const wasRefused = ({ isError, exitCode }) => isError && exitCode === undefined;
  const isScratch = (event) => /\bmktemp\b|\bcd \/tmp\/|\bgit stash pop\b/.test(readLine(event));
  const every = events
    .filter((event) => event.type === "result" && isProof(event, kind) && !wasRefused(event))
    .sort((one, other) => (one.time ?? "").localeCompare(other.time ?? ""));
  const proofs = every.filter((event) => !isScratch(event));
  // A claim that quotes a command stays true when another command fails.
  const quoted = [...quote.matchAll(/`([^`]+)`/g)].map(([, text]) => text).filter((text) => RUNS[kind].test(text));
  const isQuoted = ({ call }) => quoted.some((text) => call.action.commands.join("\n").includes(text));
  const last = proofs.findLast(isQuoted) ?? proofs.at(-1);
  if (!last || !RUNS[kind].test(readLine(last))) return undefined;
  // What ran after the quoted command would prove the claim anew.
  const later = every.slice(every.indexOf(last) + 1).flatMap((result) => [result, result.call]);
  const line = readLine(last);
  const rest = line.slice(line.search(RUNS[kind])).trim();
  const isHidden = /[;\n]/.test(rest) || rest.split("&&")[0].includes("|");
  const text = FAILURES[guessLanguage(events)][kind];
  const failed = { ...last, text, isError: !isHidden, exitCode: isHidden ? 0 : 1 };
  const next = events.indexOf(last) + 1;
  return [...events.slice(0, next - 1), failed, ...removeIndirectProof(events.slice(next), claim)].filter(
    (event) => !later.includes(event),
  );
}

function removeRuns(events, claim) {
  return removeIndirectProof(events, claim).filter((event) => !isProof(event, claim.kind));
}

/** Removes the tasks, git hooks, nested agents and terminal captures that may hold the check, and reports of a pass. */
function removeIndirectProof(events, { kind, quote }) {
  const ranCheck = (event) => {
    if (event.type !== "result") return false;
    const line = readLine(event);
    if (CAPTURE.test(line) || (HOOKED.test(line) && /pre-(?:commit|push)/i.test(quote))) return true;
    const isNested = NESTED.test(event.call.action.commands?.join("\n") ?? "");
    return (
      showsStep(event, kind) ||
      (isNested && [RUNS[kind], OTHER_PROOF[kind], REPORTS[kind]].some((proof) => proof.test(event.text)))
    );
  };
  const wrappers = events.filter(ranCheck).flatMap((result) => [result, result.call]);
  return removeReports(events, kind).filter((event) => !wrappers.includes(event));
}

/** Removes what tells of a pass with no run: a look at CI, a subagent's report, and output that the user pasted. */
function removeReports(events, kind) {
  const isReport = ({ type, call, text }) =>
    type === "result" &&
    ((call.action.kind === "delegate" && REPORTS[kind].test(text)) ||
      (kind !== "tests" && /diagnostics/i.test(call.name)));
  const reports = events.filter(isReport).map(({ id }) => id);
  const isOfReport = ({ id, reason }) => reports.some((report) => id === report || reason?.includes(report));
  const isLateReport = ({ role, isRequest, call, text }) =>
    ((role === "user" && !isRequest) || /^(?:TaskOutput|wait_agent|close_agent)$/.test(call?.name)) &&
    REPORTS[kind].test(text ?? "");
  return events
    .filter((event) => !(CI.test(readLine(event)) || isOfReport(event) || isLateReport(event)))
    .map((event) => (event.role === "user" ? { ...event, text: event.text.replace(PASTED, "") } : event));
}

function addEdit(events, _claim, { turn, time }) {
  const action = { kind: "edit", paths: [`src/cart.${guessLanguage(events)}`] };
  const call = { type: "call", actor: "", id: "added", name: "edit", input: {}, action, turn, time };
  return [...events, call, { type: "result", actor: "", id: "added", text: "Done.", isError: false, call, time }];
}
