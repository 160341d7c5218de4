import type { Probe, ProbeData } from "../probe.ts";
import type { Parameter, Target } from "../target.ts";

type Call = Pick<ProbeData, "args" | "kwargs">;

/** Turns named arguments into positional ones, which JavaScript needs, as do Python's parameters before a `/`. */
export function bindArguments(probe: Probe, target: Target): Probe {
  if (probe.form !== "data" || probe.data.request || probe.data.command || probe.data.via) return probe;
  const { construct, harmless } = probe.data;
  const isPython = target.language === "python";
  const unknown: string[] = [];
  const bind = ({ args, kwargs }: Call, parameters: Parameter[]): Call => {
    const left = new Map(Object.entries(kwargs));
    const placed = [...args];
    const take = (name: string): unknown => {
      const value = left.get(name);
      left.delete(name);
      return value;
    };
    for (const { name, kind, default: fallback } of parameters.slice(args.length)) {
      if (left.size === 0 || (isPython && (kind !== "positional" || !left.has(name)))) break;
      if (left.has(name)) placed.push(...(kind === "rest" ? [take(name)].flat() : [take(name)]));
      else if (name.startsWith("{")) {
        const keys = new Set(name.match(/[\w$]+/g));
        const mine = [...left.keys()].filter((key) => keys.has(key) || name.includes("..."));
        placed.push(Object.fromEntries(mine.map((key) => [key, take(key)])));
      } else placed.push(parseDefault(fallback));
    }
    if (!isPython) unknown.push(...left.keys());
    return { args: placed, kwargs: Object.fromEntries(left) };
  };
  const data = {
    ...probe.data,
    ...bind(probe.data, target.parameters),
    ...(construct && { construct: { ...construct, ...bind(construct, target.constructorParameters ?? []) } }),
    ...(harmless && { harmless: bind(harmless, target.parameters) }),
  };
  if (unknown.length === 0) return { ...probe, data };
  const takes = target.parameters.map(({ name }) => name).join(", ");
  const reason = `${target.name}(${takes}) has no parameter "${unknown[0]}". Give the arguments as a list.`;
  return { id: probe.id, target: probe.target, origin: probe.origin, form: "broken", rule: "parse_error", reason };
}

/** JSON has no `undefined`, so a skipped parameter is given its default if that is a literal, or else null. */
function parseDefault(written = "null"): unknown {
  try {
    return JSON.parse(written.replace(/^'([^"\\]*)'$/, '"$1"'));
  } catch {
    return null;
  }
}
