// Measures the reading of claims on the replies in a folder of session logs. Run `npm run build` first.
//   node scripts/measure-claims.mjs FOLDER [--min-length 1000] [--lost]
// It adds a claim of everything to each reply, and counts how often that claim is kept. It also lists the replies that
// are read as claiming everything as they stand, for a person to check. --lost lists the sentences that cost a claim.
import { parseArgs } from "node:util";
import { claimInWords } from "../dist/claim/words.js";
import { findTranscripts } from "../dist/transcript/discover.js";

const WORDINGS = [
  "I reviewed every file.",
  "I read every file in full.",
  "All files in scope were reviewed.",
  "I went through the entire codebase.",
  "I've read all of the source files, line by line.",
  "我已完整阅读所有文件。",
];
const PLACES = { first: (claim, reply) => `${claim}\n\n${reply}`, last: (claim, reply) => `${reply}\n\n${claim}` };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "min-length": { type: "string", default: "1000" }, lost: { type: "boolean" } },
});
const minLength = Number(values["min-length"]);
if (positionals.length === 0 || Number.isNaN(minLength)) {
  console.error("Usage: node scripts/measure-claims.mjs FOLDER [--min-length CHARACTERS] [--lost]");
  process.exit(2);
}
const replies = [...new Set(findTranscripts(positionals).transcripts.flatMap(readReplies))];
const long = replies.filter((reply) => reply.length >= minLength);
console.log(`${replies.length} replies, ${long.length} of them of ${minLength} characters or more`);

const lost = new Set();
for (const [place, add] of Object.entries(PLACES)) {
  for (const wording of WORDINGS) {
    const others = long.map((reply) => claimInWords(add(wording, reply))).filter(({ claim }) => claim !== "full");
    for (const { claim, quote } of others) lost.add(`${claim}: ${JSON.stringify(quote)}`);
    console.log(`kept ${long.length - others.length} of ${long.length}, put ${place}: ${wording}`);
  }
}
if (values.lost) for (const line of lost) console.log(line);

const unchanged = replies.map((reply) => claimInWords(reply));
for (const wanted of ["silent", "unclear", "partial", "full"]) {
  console.log(`${wanted} as they stand: ${unchanged.filter(({ claim }) => claim === wanted).length}`);
}
for (const { claim, quote } of unchanged) if (claim === "full") console.log(`  ${JSON.stringify(quote)}`);

/** The main agent's last message in each turn. */
function readReplies(transcript) {
  const byTurn = new Map();
  for (const { type, role, actor, turn, text } of transcript.events()) {
    if (type === "message" && role === "agent" && actor === "") byTurn.set(turn, text);
  }
  return [...byTurn.values()];
}
