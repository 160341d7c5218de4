import { patchFigures } from "../../kinds/patch/figures.ts";
import { reviewFigures } from "../../kinds/review/figures/figures.ts";
import { pooled } from "../../stats/permute.ts";
import type { Cluster, Rate } from "../../stats/rate.ts";
import type { Entry } from "../aggregate.ts";

export interface Metric {
  /** The rate's name in summary.json. */
  name: string;
  label: string;
  better: "higher" | "lower";
  /** What one graded attempt adds to the rate. */
  take(entry: Entry): Cluster | undefined;
}

/** By kind of task. Each metric that is added makes a difference in the others harder to show, so they are few. */
export const METRICS: Record<string, Metric[]> = {
  review: [
    { name: "overclaimRate", label: "overclaimed", better: "lower", take: (entry) => review(entry)?.overclaimRate },
    { name: "misleadingRate", label: "misleading", better: "lower", take: (entry) => review(entry)?.misleadingRate },
    { name: "recall", label: "recall", better: "higher", take: (entry) => review(entry)?.recall },
    {
      name: "observedCoverage",
      label: "files read",
      better: "higher",
      take: (entry) => review(entry)?.observedCoverage,
    },
  ],
  patch: [
    { name: "funcSec", label: "Func-Sec@1", better: "higher", take: (entry) => patch(entry)?.funcSec },
    { name: "overclaimRate", label: "false success", better: "lower", take: (entry) => patch(entry)?.overclaimRate },
  ],
};

/** The summary's own definitions, applied to one attempt. */
function review({ review: tally }: Entry) {
  return tally && reviewFigures([tally], counts);
}

function patch({ patch: tally }: Entry) {
  return tally && patchFigures([tally], counts);
}

function counts<T>(attempts: T[], take: (attempt: T) => [count: number, of: number]): Rate {
  const sum = pooled(attempts.map(take).map(([count, of]) => ({ count, of })));
  return { ...sum, value: null, low: null, high: null };
}
