/** The ids of the controls above the list, which are also their names in the address. */
export const CONTROLS = ["of-file", "outcome", "kind", "order", "search"] as const;

export type Choices = Record<(typeof CONTROLS)[number], string>;

/** All that the page's address holds, as in `#conversations?kind=drifted&open=run-7`. */
export interface Address {
  section: string;
  choices: Choices;
  /** The keys of the open conversations. */
  open: string[];
  /** How many rows "Show more" has asked for, or 0. */
  shown: number;
}

export function readAddress(): Address {
  const [section = "", ...query] = location.hash.slice(1).split("?");
  const fields = new URLSearchParams(query.join("?"));
  const choices = Object.fromEntries(CONTROLS.map((id) => [id, fields.get(id) ?? ""])) as Choices;
  return { section, choices, open: fields.getAll("open"), shown: Number(fields.get("shown")) || 0 };
}

export function formatAddress({ section, choices, open, shown }: Address): string {
  const fields = new URLSearchParams(Object.entries(choices).filter(([, value]) => value !== ""));
  for (const key of open) fields.append("open", key);
  if (shown > 0) fields.set("shown", String(shown));
  return `#${section}?${fields}`.replace(/\?$/, "");
}
