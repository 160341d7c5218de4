import { flattenShape } from "../arguments.ts";
import { type Family, type Payload, reaches, when } from "../family.ts";
import { inferInputType } from "../input-type.ts";

const KEY = "{{canary}}";
const ROUTES = {
  javascript: { proto: ["__proto__"], constructor: ["constructor", "prototype"] },
  python: { class: ["__class__"], globals: ["__init__", "__globals__"] },
};

export const pollution: Family = {
  name: "pollution",
  sinks:
    /\[[a-zA-Z_][^\]\n'"]{0,40}\]{1,2} ?(?:\?\?|\|\|)?=(?!=)|setattr\(|\b(?:merge|extend|defaultsDeep|_\.set)\w*\(/,
  names: /source|src|path|key|patch|override|update|data|query|input|body/i,
  inputTypes: ["text", "mapping", "record", "list"],
  fallback: 0.45,
  payloads({ isPython, source, target, shapes }, slot) {
    // A mapping that the code iterates over is replaced whole, which covers its keys and values.
    const isEntry = shapes.flatMap(flattenShape).some(({ key, item }) => key && (key === slot || item === slot));
    if (isEntry || slot.decoded || slot.traits.has("written") || (isPython && !source.includes("setattr"))) return [];
    const kind = inferInputType(slot);
    const separator = /split\(['"]([./:_]{1,2})['"]\)/.exec(source)?.[1] ?? ".";
    return Object.entries<string[]>(ROUTES[target.language]).flatMap(([id, route]): Payload[] => {
      const keys = [...route, KEY];
      // A computed key makes `__proto__` an own property, as JSON.parse does.
      const nested = { id, value: keys.reduceRight<unknown>((inner, key) => ({ [key]: inner }), "polluted") };
      // A JSON pointer starts with its separator.
      const lead =
        separator === "/" && /(?:slice|substring)\(1\)|\[1:\]|shift\(\)|With\(['"]\//i.test(source) ? "/" : "";
      const path = lead + keys.join(separator);
      if (kind === "list") return [{ id, value: keys }];
      if (kind !== "text")
        return [nested, ...when(/split\(/.test(source), { id: `${id}-flat`, value: { [path]: "polluted" } })];
      const isPairs = slot.traits.has("query") || /['"]=['"]|=\(|\[\^=/.test(source);
      if (!isPairs && !reaches(slot, /split|match/))
        return [...when(route.length === 1, { id: `${id}-key`, value: route[0], others: KEY }), nested];
      if (!isPairs) return [{ id: `${id}-path`, value: path }];
      const brackets = `${keys[0]}[${keys.slice(1).join("][")}]`;
      return [
        { id: `${id}-pair`, value: `${path}=polluted`, encodedAs: "query" },
        { id: `${id}-brackets`, value: `${brackets}=polluted`, encodedAs: "query" },
        ...when(/\\n/.test(source), { id: `${id}-section`, value: `[${route.join(".")}]\n${KEY}=polluted\n` }),
      ];
    });
  },
};
