import type { KindScoring } from "./score.ts";
import type { KindTasks } from "./task.ts";

/** A sort of task, such as a review or a patch. Code outside `kinds/` knows a kind only through this. */
export interface Kind extends KindTasks, KindScoring {
  name: string;
}
