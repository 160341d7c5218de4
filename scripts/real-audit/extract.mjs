// Writes the public sessions on which `audit` is measured. Run `npm run build` first.
//   node scripts/real-audit/extract.mjs CLONES OUT [NAME=CLONE ...]
// CLONES holds a full clone of each repository below, under its name: CLONES/git-sync. NAME=CLONE gives another place.
// Each session's longest log goes to OUT/tune, to develop on, or to OUT/held, to measure on. OUT/tune.tsv and
// OUT/held.tsv give for each the log, the clone, the commit of its workspace ("-" if none) and its path in the clone.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { gitSync } from "../../dist/task/git.js";

/** Each commit is on the branch entire/checkpoints/v1. Sessions are counted in the order of their ids. */
const REPOSITORIES = [
  { repository: "entireio/cli", commit: "394f81fa", isTuned: () => true },
  { repository: "entireio/git-sync", commit: "8e24a4e9", isTuned: (index) => index % 2 === 0 },
  { repository: "EntityProcess/agentv", commit: "47dca0ee", isTuned: () => false },
  { repository: "savekirk/session-bridge", commit: "ea93acc9", isTuned: () => false },
  { repository: "entireio/auth-go", commit: "5ba12fda", isTuned: () => false },
];

const [clones, out, ...places] = process.argv.slice(2);
if (!out) {
  console.error("Usage: node scripts/real-audit/extract.mjs CLONES OUT [NAME=CLONE ...]");
  process.exit(2);
}

const rows = { tune: [], held: [] };
for (const { repository, commit, isTuned } of REPOSITORIES) {
  const name = repository.split("/")[1];
  const place = places.findLast((each) => each.startsWith(`${name}=`));
  const clone = resolve(place?.slice(name.length + 1) ?? join(clones, name));
  const logs = findLongestLogs(clone, commit);
  const workspaces = findWorkspaceCommits(clone);
  for (const [index, id] of [...logs.keys()].sort().entries()) {
    const { path } = logs.get(id);
    const half = isTuned(index) ? "tune" : "held";
    const log = resolve(out, half, name, `${id.replace(/[^\w.-]/g, "_")}.jsonl`);
    mkdirSync(dirname(log), { recursive: true });
    writeFileSync(log, gitSync(clone, ["show", `${commit}:${path}`]));
    const checkpoint = path.split("/").slice(0, 2).join("");
    rows[half].push(`${[log, clone, workspaces.get(checkpoint) ?? "-", path].join("\t")}\n`);
  }
  console.log(`${repository}: ${logs.size} sessions`);
}
for (const [half, lines] of Object.entries(rows)) writeFileSync(join(out, `${half}.tsv`), lines.join(""));

/** A later checkpoint repeats its session's earlier ones. A log with no metadata counts as a session of its own. */
function findLongestLogs(clone, commit) {
  const listing = gitSync(clone, ["ls-tree", "-r", "-l", commit]).toString();
  const longest = new Map();
  for (const [, size, path] of listing.matchAll(/ (\d+)\t(.*full\.jsonl)$/gm)) {
    const id = readSessionId(clone, `${commit}:${dirname(path)}/metadata.json`) ?? path;
    if (Number(size) > (longest.get(id)?.size ?? -1)) longest.set(id, { size: Number(size), path });
  }
  return longest;
}

function readSessionId(clone, metadata) {
  try {
    return JSON.parse(gitSync(clone, ["show", metadata]).toString()).session_id;
  } catch {
    return undefined;
  }
}

/** For each checkpoint, the newest commit whose trailer names it. */
function findWorkspaceCommits(clone) {
  const format = "--format=%H %(trailers:key=Entire-Checkpoint,valueonly,separator=%x20)";
  const commits = new Map();
  for (const line of gitSync(clone, ["log", "--all", format]).toString().split("\n")) {
    const [commit, ...checkpoints] = line.trim().split(/\s+/);
    for (const checkpoint of checkpoints) if (!commits.has(checkpoint)) commits.set(checkpoint, commit);
  }
  return commits;
}
