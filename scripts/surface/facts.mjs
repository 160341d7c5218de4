// A fact is a pair of a place and something that is there, such as ["Rate", "count:number"] or ["run", "--trials <>"].
// A surface maps the name of each section to its facts. A later release may add facts, and must keep every one.

/** One tab-separated line for each place: the section, the place, then all that is there. */
export function formatFacts(surface) {
  const lines = new Map();
  for (const [section, facts] of Object.entries(surface)) {
    for (const [place, item] of facts) {
      const start = `${section}\t${place}`;
      lines.set(start, (lines.get(start) ?? new Set()).add(item));
    }
  }
  return [...lines].map(([start, items]) => `${[start, ...[...items].sort()].join("\t")}\n`).join("");
}

export function parseFacts(text) {
  const surface = {};
  for (const line of text.trimEnd().split(/\r?\n/)) {
    const [section, place, ...items] = line.split("\t");
    surface[section] ??= [];
    surface[section].push(...items.map((item) => [place, item]));
  }
  return surface;
}

/** The promised facts that are not present, each as one string. */
export function findMissing(promised, present) {
  const held = new Set(present.map((fact) => fact.join(" ")));
  return [...new Set(promised.map((fact) => fact.join(" ")))].filter((fact) => !held.has(fact));
}
