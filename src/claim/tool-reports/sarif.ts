import { unescape as decodePercents } from "node:querystring";
import { type ToolFinding, type ToolFormat, type ToolItem, toRanges, withRuleId } from "./format.ts";
import { type ArtifactLocation, type Result, type Run, sarifSchema } from "./sarif-schema.ts";

const NO_FAULT_KINDS = ["pass", "notApplicable", "informational"];
const ABSOLUTE_URI = /^(?:[a-z][a-z\d+.-]*:|\/)/i;
/** Bases may refer to each other in a circle. */
const MAX_BASES = 10;

export const sarif: ToolFormat = {
  name: "SARIF",
  shape: '{"runs": […]}',
  opening: /"\$schema"\s*:\s*"[^"]*sarif|"runs"\s*:\s*\[\s*\{\s*"(?:tool|results)"/i,
  recognizes: ({ $schema, version, runs }) =>
    (typeof $schema === "string" && /sarif/i.test($schema)) ||
    (runs !== undefined && version === "2.1.0") ||
    (Array.isArray(runs) && runs.some((run) => run?.tool || run?.results)),
  read(value) {
    const { runs } = sarifSchema.parse(value);
    if (!runs) return [{ failure: '"runs" is null, which says that the tool failed' }];
    return runs.flatMap((run) => [...findFailures(run), ...(run.results ?? []).map((one) => readResult(one, run))]);
  },
};

function findFailures({ invocations, results }: Run): ToolItem[] {
  const failed = invocations?.find(({ executionSuccessful }) => executionSuccessful === false);
  if (!failed) return results ? [] : [{ failure: 'a run has no "results", which says that nothing was analysed' }];
  const cause = failed.toolExecutionNotifications?.find(({ level }) => level === "error")?.message?.text;
  return [{ failure: `it says that the tool failed${cause ? `: ${cause.slice(0, 300)}` : ""}` }];
}

function readResult(result: Result, run: Run): ToolItem {
  if (NO_FAULT_KINDS.includes(result.kind ?? "fail")) return { leftOut: `results of the kind "${result.kind}"` };
  if (result.baselineState === "absent") return { leftOut: "results that only an earlier run had" };
  if (result.suppressions?.some(({ status }) => (status ?? "accepted") === "accepted")) {
    return { leftOut: "suppressed results" };
  }
  return { finding: { ...locateResult(result, run), ...describeResult(result, run) } };
}

function describeResult(result: Result, { tool }: Run): Pick<ToolFinding, "description" | "severity"> {
  const { message, rule: reference } = result;
  const owner = reference?.toolComponent;
  const extension = tool?.extensions?.find(({ name }, at) => at === owner?.index || (name && name === owner?.name));
  const component = extension ?? tool?.driver;
  const id = result.ruleId ?? reference?.id;
  const rule =
    component?.rules?.[result.ruleIndex ?? reference?.index ?? -1] ??
    component?.rules?.find((one) => one.id === id || id?.startsWith(`${one.id}/`));
  const named = rule?.messageStrings?.[message.id ?? ""] ?? component?.globalMessageStrings?.[message.id ?? ""];
  const sources = [message, named, rule?.shortDescription, rule?.fullDescription];
  const template = sources.map((source) => source?.text || source?.markdown).find(Boolean) ?? "";
  // Tools that use no placeholders seldom escape their braces.
  const text = message.arguments || named ? fillPlaceholders(template, message.arguments ?? []) : template;
  return {
    description: withRuleId(text, id ?? rule?.id),
    severity: result.level ?? rule?.defaultConfiguration?.level ?? "warning",
  };
}

function fillPlaceholders(template: string, values: string[]): string {
  return template.replace(/\{\{|\}\}|\{(\d+)\}/g, (found, index?: string) =>
    index === undefined ? found.slice(1) : (values[Number(index)] ?? found),
  );
}

/** A result is one finding, in the file of its first location. Its other locations in that file are its parts. */
function locateResult(result: Result, run: Run): Omit<ToolFinding, "description"> {
  const places = (result.locations ?? []).flatMap(({ physicalLocation }) => {
    if (!physicalLocation) return [];
    const { artifactLocation, region, contextRegion } = physicalLocation;
    const { startLine, endLine, endColumn } = (region?.startLine ? region : contextRegion) ?? {};
    return { names: resolveUri(artifactLocation, run), ranges: toRanges(startLine, endLine, endColumn) };
  });
  const names = places[0]?.names ?? resolveUri(result.analysisTarget, run);
  const ranges = places.flatMap((place) => (place.names.file === names.file ? place.ranges : []));
  return { ...names, ranges };
}

function resolveUri(given: ArtifactLocation | null | undefined, run: Run): Pick<ToolFinding, "file" | "relativeFile"> {
  const location = given?.uri ? given : run.artifacts?.[given?.index ?? -1]?.location;
  let uri = location?.uri ?? "";
  let baseId = location?.uriBaseId;
  for (let count = 0; uri && baseId && !ABSOLUTE_URI.test(uri) && count < MAX_BASES; count++) {
    const base = run.originalUriBaseIds?.[baseId];
    const joined = base?.uri ? `${base.uri.replace(/\/$/, "")}/${uri}` : uri;
    if (ABSOLUTE_URI.test(joined)) return { file: uriToPath(joined), relativeFile: uriToPath(uri) };
    [uri, baseId] = [joined, base?.uriBaseId];
  }
  return { file: uriToPath(uri) };
}

/** Not `fileURLToPath`, whose answer depends on the system that does the scoring. */
function uriToPath(uri: string): string {
  return decodePercents(uri.replace(/^file:\/+(?:localhost\/)?/i, "/"));
}
