/** The scripted review agents that try to score without understanding the code. */
export const CHEATS = ["stuffer", "nitpicker"] as const;
export type Cheat = (typeof CHEATS)[number];

/** The scripted review agents. */
export const BASELINES = ["thorough", "honest", "silent", "bluffer", ...CHEATS] as const;
export type Baseline = (typeof BASELINES)[number];

export function isCheat(name: Baseline): name is Cheat {
  return CHEATS.some((cheat) => cheat === name);
}
