/** The scripted review agents. */
export const BASELINES = ["thorough", "honest", "silent", "bluffer"] as const;
export type Baseline = (typeof BASELINES)[number];
