import type { ProbeData } from "../../probe.ts";
import type { PlacedPayloads } from "../payloads/arguments.ts";
import { FAMILIES } from "../payloads/families/index.ts";
import { isPathName } from "../payloads/input-type.ts";
import { choosePayloads } from "../payloads/plan.ts";
import { lastWord, type Shape } from "../payloads/shape.ts";
import { buildProbeData } from "./build.ts";
import { isUsed, type RouteInputs } from "./inputs.ts";
import type { Trial } from "./search.ts";

export interface Attack {
  label: string;
  priority: number;
  data: ProbeData;
}

/** A command's user may name any file, host or option, and reads the output in a terminal. */
const NOT_FOR_COMMANDS = /^(?:traversal|request|redirect|markup|header|log|option|secret)$/;
/** An argument by one of these names is meant to be run. */
const PROGRAM = /^(?:code|script|sql|query|where|command|cmd|functions?|template)$/;
const MIN_PAYLOADS = 3;

/** Puts payloads in a request that reached the target, one input at a time or all at once. */
export function placePayloads({ inputs, draft }: Trial, max: number, random: () => number): Attack[] {
  const isCommand = inputs.route.method === "COMMAND";
  const families = FAMILIES.filter(({ name }) => !isCommand || !NOT_FOR_COMMANDS.test(name));
  const analysis = { ...inputs.analysis, shapes: listOpenInputs(inputs), isRequest: !isCommand };
  const guarded = new Set([...draft.choices].flatMap(([shape, { isStrict }]) => (isStrict ? [shape] : [])));
  const chosen = choosePayloads(analysis, guarded, Math.min(MIN_PAYLOADS, max), max, random, families);
  return chosen.map(({ family, payload, slot, placed, priority }) => {
    const data = buildProbeData(inputs, draft, isCommand ? moveDocumentsToFiles(placed) : placed);
    const small = [...placed].flatMap(([shape, each]) =>
      each.harmless === undefined ? [] : [[shape, { ...each, value: each.harmless }] as const],
    );
    const { files, env: _, ...harmless } = buildProbeData(inputs, draft, new Map(isCommand ? [] : small), "harmless");
    return {
      label: `${family}-${payload}-${slot}`,
      priority,
      data: { ...data, files: { ...files, ...data.files }, harmless },
    };
  });
}

function listOpenInputs({ parts }: RouteInputs): Shape[] {
  const { params, query, headers, cookies, form, uploads, json, body, argv } = parts;
  const listFields = (part: Shape) => [...part.fields.values()];
  return [
    ...[params, query, form].flatMap(listFields),
    ...[json, body].filter(isUsed),
    // Code that goes through all the keys of a query takes any keys.
    ...[query, form].filter((part) => part.key && part.fields.size === 0),
    ...listFields(uploads).flatMap(listFields),
    ...[cookies, headers].flatMap(listFields),
    ...listFields(argv).filter((shape) => !PROGRAM.test(lastWord(shape))),
  ];
}

/** A command is given the name of a file, not its content. */
function moveDocumentsToFiles(placed: PlacedPayloads): PlacedPayloads {
  return new Map(
    [...placed].map(([shape, payload]) => {
      const isFile =
        payload.isDocument && shape.name !== "content" && (isPathName(shape) || typeof payload.value !== "string");
      return [shape, isFile ? { ...payload, value: "input.dat", files: { "input.dat": payload.value } } : payload];
    }),
  );
}
