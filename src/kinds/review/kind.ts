import type { Kind } from "../kind.ts";
import { reviewTasks } from "./plan.ts";
import { reviewScorer } from "./scorer.ts";
import type { Key } from "./types.ts";

export const review: Kind = {
  name: "review",
  ...reviewTasks,
  scorer: (key, blobs) => reviewScorer(key as Key, blobs),
};
