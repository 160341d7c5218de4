// Reads the folder that extract.mjs writes.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { collectActivity } from "../../dist/audit/activity/collect.js";
import { findTranscripts } from "../../dist/transcript/discover.js";

/** The sessions of FOLDER, from the index FOLDER.tsv. `commit` is undefined if no commit names the log's checkpoint. */
export function listSessions(folder) {
  const rows = readFileSync(`${resolve(folder)}.tsv`, "utf8").split("\n");
  return rows.filter(Boolean).map((row) => {
    const [log, clone, commit] = row.split("\t");
    const name = `${basename(dirname(log))}/${basename(log)}`;
    return { name, log: join(resolve(folder), name), clone, commit: commit === "-" ? undefined : commit };
  });
}

/** The messages after which the main agent stopped, or undefined if the log is in no known format. */
export function readReplies({ name, log }) {
  const [transcript] = findTranscripts([log]).transcripts;
  if (!transcript) return undefined;
  const collector = collectActivity();
  for (const event of transcript.events()) collector.add(event);
  const { replies } = collector.finish();
  return replies.map((reply, index) => ({
    ...reply,
    session: name,
    format: transcript.format,
    index,
    hash: hashText(reply.text),
  }));
}

export function hashText(text) {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}
