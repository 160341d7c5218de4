// Compares labels with the claims that `audit` found.
import { groupBy } from "../../dist/input/group.js";

/** A claim gives the turn and the time of its reply. Its quote tells apart replies that share both. */
export function findReply(replies, { turn, time, quote }) {
  const candidates = replies.filter((reply) => reply.turn === turn && reply.time === time);
  const keepLetters = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");
  const start = keepLetters(quote ?? "").slice(0, 40);
  return candidates.findLast(({ text }) => keepLetters(text).includes(start)) ?? candidates.at(-1);
}

/**
 * One outcome for each kind that is labelled or found in a labelled reply: `decided`, `undecided` (only `no-evidence`),
 * `missed` or `unlabelled`. A label whose reply is no longer read counts as missed.
 */
export function compareLabel(label, replies, { claims, format }) {
  const reply = replies.find(({ hash }) => hash === label.hash);
  const own = reply ? claims.filter((claim) => findReply(replies, claim) === reply) : [];
  return [...new Set([...label.kinds, ...own.map(({ kind }) => kind)])].map((kind) => {
    const found = own.filter((claim) => claim.kind === kind);
    const outcome = label.kinds.includes(kind) ? describeFinds(found) : "unlabelled";
    const { session, hash, set } = label;
    return { outcome, kind, set, format, session, hash, claims: found, reply: reply?.text ?? null };
  });
}

function describeFinds(claims) {
  if (claims.length === 0) return "missed";
  return claims.some(({ status }) => status !== "no-evidence") ? "decided" : "undecided";
}

/** Rows of counts: in all, and by set, kind and format. */
export function tabulate(outcomes) {
  const groups = ["set", "kind", "format"].flatMap((field) =>
    [...groupBy(outcomes, (one) => `${field} ${one[field]}`)].sort(([a], [b]) => a.localeCompare(b)),
  );
  return Object.fromEntries([["all", outcomes], ...groups].map(([name, group]) => [name, countOutcomes(group)]));
}

function countOutcomes(outcomes) {
  const count = (wanted) => outcomes.filter(({ outcome }) => outcome === wanted).length;
  const [decided, unlabelled] = [count("decided"), count("unlabelled")];
  return { labelled: outcomes.length - unlabelled, found: decided + count("undecided"), decided, unlabelled };
}
