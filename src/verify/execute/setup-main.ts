// A program that runs in the sandbox: `node setup-main.js SCRIPT` runs a shell script, and then sends on descriptor 3
// what the script changed in the current folder.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { SentFile } from "./run-once.ts";

const CHANNEL = 3;

const before = listEntries(".");
const { status } = spawnSync("/bin/sh", ["-e", "-c", process.argv[2] ?? ""], { stdio: ["ignore", 1, 2] });
if (status !== 0) process.exit(status ?? 1);
const after = listEntries(".");
for (const path of before.keys()) if (!after.has(path)) send(path, "removed");
for (const [path, stats] of after) {
  const old = before.get(path);
  if (stats.isDirectory()) {
    if (!old?.isDirectory()) send(path, "folder");
  } else if (old?.ctimeMs === stats.ctimeMs && old.size === stats.size) continue;
  else if (stats.isSymbolicLink()) send(path, "link", readlinkSync(path, "buffer"));
  else if (stats.isFile()) send(path, stats.mode & 0o100 ? "executable" : "file", readFileSync(path));
}

/** Installed packages are left out, since they are large and read-only. */
function listEntries(folder: string, entries = new Map<string, Stats>()): Map<string, Stats> {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (name === "node_modules" || name === "__pycache__" || existsSync(join(path, "pyvenv.cfg"))) continue;
    const stats = lstatSync(path);
    entries.set(path, stats);
    if (stats.isDirectory()) listEntries(path, entries);
  }
  return entries;
}

function send(path: string, kind: SentFile["kind"], content: Buffer = Buffer.alloc(0)): void {
  writeFileSync(CHANNEL, `${JSON.stringify({ path, kind, base64: content.toString("base64") })}\n`);
}
