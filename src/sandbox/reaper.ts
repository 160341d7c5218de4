// Clears up after a process that was killed: `node reaper.js TMPDIR OWNER [GROUP...]`.
import { setTimeout as sleep } from "node:timers/promises";
import { removeTree } from "./remove.ts";
import { scratchFolders } from "./scratch.ts";
import { killOrphans } from "./tree.ts";

const PASSES = 50;
const [dir = "", owner = "", ...groups] = process.argv.slice(2);

// What is still dying, or still copying, may yet write there.
for (let pass = 0; pass < PASSES; pass++) {
  const killed = killOrphans(owner, pass === 0 ? groups.map(Number) : []);
  const left = scratchFolders(dir).filter((folder) => folder.owner === owner);
  if (!killed && left.length === 0) break;
  for (const { path } of left) await removeTree(path);
  await sleep(50);
}
