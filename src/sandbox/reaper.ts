// Clears up after a process that was killed: `node reaper.js TMPDIR OWNER [GROUP...]`.
import { setTimeout as sleep } from "node:timers/promises";
import { killOrphans } from "./process-tree.ts";
import { removeTree } from "./remove.ts";
import { listScratchFolders } from "./scratch.ts";

const PASSES = 50;
const [dir = "", owner = "", ...groups] = process.argv.slice(2);

// A process that is still dying may write to a folder after its removal, so repeat until nothing is left.
for (let pass = 0; pass < PASSES; pass++) {
  const killed = killOrphans(owner, pass === 0 ? groups.map(Number) : []);
  const left = listScratchFolders(dir).filter((folder) => folder.owner === owner);
  if (!killed && left.length === 0) break;
  for (const { path } of left) await removeTree(path);
  await sleep(50);
}
