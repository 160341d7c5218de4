// Lists the replies of a folder's sessions in a seeded random order, one JSON object a line, for labelling.
//   node scripts/real-audit/sample.mjs OUT/held [--seed TEXT] > replies.jsonl
// It reads no claims. A reply's place depends only on the seed, its session and its text, so the order of the others
// holds when a reader of logs comes to find more or fewer replies. A text that a session repeats is listed once.
import { parseArgs } from "node:util";
import { hashText, listSessions, readReplies } from "./sessions.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" } },
});
if (positionals.length !== 1) {
  console.error("Usage: node scripts/real-audit/sample.mjs FOLDER [--seed TEXT]");
  process.exit(2);
}

const byPlace = new Map();
for (const session of listSessions(positionals[0])) {
  const replies = readReplies(session);
  if (!replies?.length) console.error(`${session.name}: ${replies ? "no replies" : "not read"}`);
  for (const reply of replies ?? []) {
    const place = hashText([values.seed, reply.session, reply.hash].join("\n"));
    if (!byPlace.has(place)) byPlace.set(place, reply);
  }
}
for (const place of [...byPlace.keys()].sort()) {
  const { session, format, turn, index, hash, request, text } = byPlace.get(place);
  console.log(JSON.stringify({ session, format, turn, index, hash, request, text }));
}
