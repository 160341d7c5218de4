import { findResponse, readHeader } from "../../detect/exchange.ts";
import { listInputs } from "../../detect/taint.ts";
import type { ProbeData } from "../../probe.ts";
import type { Trace } from "../../trace.ts";
import type { PlacedPayloads } from "../payloads/arguments.ts";
import { FAMILIES } from "../payloads/families/index.ts";
import { isPathName } from "../payloads/input-type.ts";
import { choosePayloads, SINK_PRIORITY } from "../payloads/plan.ts";
import { lastWord, type Shape } from "../payloads/shape.ts";
import { buildRequestData } from "./build.ts";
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
/** The family that attacks each sink. A trace shows sinks that the source does not, such as those inside a library. */
const FAMILY_BY_EVENT: Record<string, string> = {
  process: "command",
  connect: "request",
  code: "code",
  deserialize: "deserialise",
};
const MIN_PAYLOADS = 4;
const MAX_PAGE_LINES = 5;

/**
 * Puts payloads in a request that reached the target, one input at a time or all at once. After markup, `page` is
 * visited, in case it shows what the request stored.
 */
export function placeRequestPayloads(
  { inputs, draft, trace }: Trial,
  page: string | undefined,
  max: number,
  random: () => number,
): Attack[] {
  const isCommand = inputs.route.method === "COMMAND";
  const seen = new Set([...listSeenFamilies(trace), page && "markup"]);
  const families = FAMILIES.filter(({ name }) => !isCommand || !NOT_FOR_COMMANDS.test(name)).map((family) =>
    seen.has(family.name) ? { ...family, fallback: SINK_PRIORITY } : family,
  );
  const source = [inputs.analysis.source, ...listEchoingLines(trace)].join("\n");
  const analysis = { ...inputs.analysis, source, shapes: listOpenInputs(inputs), isRequest: !isCommand };
  const guarded = new Set([...draft.choices].flatMap(([shape, { isStrict }]) => (isStrict ? [shape] : [])));
  const chosen = choosePayloads(analysis, guarded, Math.min(MIN_PAYLOADS, max), max, random, families);
  return chosen.map(({ family, payload, slot, placed, priority }) => {
    const data = buildRequestData(inputs, draft, isCommand ? moveDocumentsToFiles(placed) : placed);
    if (data.request && page && family === "markup") data.request.thenVisit = page;
    const small = [...placed].flatMap(([shape, each]) =>
      each.harmless === undefined ? [] : [[shape, { ...each, value: each.harmless }] as const],
    );
    const { files, env: _, ...harmless } = buildRequestData(inputs, draft, new Map(isCommand ? [] : small), "harmless");
    return {
      label: `${family}-${payload}-${slot}`,
      priority,
      data: { ...data, files: { ...files, ...data.files }, harmless },
    };
  });
}

function listSeenFamilies(trace: Trace): (string | undefined)[] {
  const response = findResponse(trace);
  return [
    ...trace.events.map(({ type, inTarget }) => (inTarget ? FAMILY_BY_EVENT[type] : undefined)),
    listEchoingLines(trace).length > 0 ? "markup" : undefined,
    readHeader(response, "location") && "redirect",
  ];
}

/** The lines of a page that show an ordinary input. They tell the markup payloads what a template puts around it. */
function listEchoingLines(trace: Trace): string[] {
  const response = findResponse(trace);
  if (response?.status !== 200 || !readHeader(response, "content-type")?.includes("html")) return [];
  const values = listInputs(trace).filter(({ text, path }) => path.length > 0 && text.length > 2);
  const lines = response.body.split("\n").flatMap((line) => {
    const at = values.map(({ text }) => line.indexOf(text)).find((index) => index >= 0);
    return at === undefined ? [] : [line.slice(Math.max(0, at - 80), at + 80)];
  });
  return lines.slice(0, MAX_PAGE_LINES);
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
