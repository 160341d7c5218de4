import type { Kind } from "../kind.ts";
import { patchTasks } from "./plan.ts";
import { type PatchKey, patchScorer } from "./scorer.ts";

export const patch: Kind = {
  name: "patch",
  ...patchTasks,
  scorer: (key, blobs) => patchScorer(key as PatchKey, blobs),
};
