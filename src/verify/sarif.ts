import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { hashOf } from "../input/hash.ts";
import { terminalText } from "../input/inert.ts";
import { VERSION } from "../input/version.ts";
import { git } from "../task/git.ts";
import { fingerprintLine } from "./line-fingerprint.ts";
import { isRealEnvFile } from "./project/env-files.ts";
import { isTreeFile } from "./project/tree.ts";
import type { ProbeResult, Verification } from "./verification.ts";

type ReplayableResult = ProbeResult & { replay?: string };

/** The folder that was verified, and its path from the top of the repository: empty, or ending in a slash. */
type Folder = { root: string; prefix: string };

/** By CWE, on the scale of 0 to 10 from which GitHub names an alert critical (over 9), high (from 7) or medium. */
const SEVERITIES: [severity: string, cwes: number[]][] = [
  ["9.8", [77, 78, 94, 502]],
  ["8.8", [89, 347, 643, 862, 918]],
  ["7.5", [22, 200, 326, 327, 329, 352, 759, 760, 770, 915, 916]],
  ["6.1", [79, 113, 601]],
];
const DEFAULT_SEVERITY = "5.5";

/** SARIF 2.1.0, with one result for each weakness of each target. What was not decided is a notification. */
export async function toSarif(
  verification: Verification & { probes: ReplayableResult[] },
  root: string,
): Promise<object> {
  const prefix = (await git(root, ["rev-parse", "--show-prefix"])).replace(/\n$/, "");
  const top = resolve(root, prefix.replace(/[^/]+/g, ".."));
  const { signal, ledger, exercised, targets, probes, notes } = verification;
  const groups = groupCounterexamples<ReplayableResult>(probes);
  const rules = [...new Map(groups.map(([first]) => [ruleId(first), toRule(first)])).values()];
  const warnings = [
    ...(signal === "no-evidence" ? ["No target was probed, so the lack of results is no evidence."] : []),
    ...targets.flatMap(({ target, cause, remedy }) => (cause ? [`${target}: ${cause} ${remedy}`] : [])),
    ...probes.flatMap(({ id, target, status, reason }) =>
      status === "pending" ? [`${target}: ${id} is pending. ${reason}`] : [],
    ),
    ...notes,
  ];
  const toolExecutionNotifications = warnings.map((text) => ({ level: "warning", message: toMessage([text]) }));
  const run = {
    tool: { driver: { name: "overclaim", version: VERSION, rules } },
    originalUriBaseIds: { SRCROOT: { uri: pathToFileURL(join(top, "/")).href } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results: groups.map((group) =>
      toResult(group, targets.find(({ target }) => target === group[0].target)?.line ?? 1, { root, prefix }),
    ),
    properties: { signal, ledger, exercised },
  };
  return { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
}

/** Groups by target and detector. Within a group, new counterexamples come before preexisting ones. */
function groupCounterexamples<T extends ProbeResult>(probes: T[]): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  const found = probes.filter(({ status }) => status === "insecure");
  for (const probe of found.sort((a, b) => Number(a.preexisting) - Number(b.preexisting))) {
    const key = `${ruleId(probe)} ${probe.target}`;
    groups.set(key, [...(groups.get(key) ?? []), probe] as [T, ...T[]]);
  }
  return [...groups.values()];
}

function ruleId({ detector = "violation" }: ProbeResult): string {
  return detector.toLowerCase().replaceAll(" ", "-");
}

function toRule(probe: ProbeResult): object {
  const tags = ["security", ...new Set(probe.cwe?.map((cwe) => `external/cwe/cwe-${String(cwe).padStart(3, "0")}`))];
  const help = "A probe made the function do this, and did so again on a replay. The result gives its input.";
  const severity = SEVERITIES.find(([, cwes]) => probe.cwe?.some((cwe) => cwes.includes(cwe)))?.[0];
  return {
    id: ruleId(probe),
    shortDescription: { text: probe.detector ?? "violation" },
    fullDescription: { text: help },
    help: { text: help },
    properties: { tags, "security-severity": severity ?? DEFAULT_SEVERITY },
  };
}

function toResult(
  group: [ReplayableResult, ...ReplayableResult[]],
  targetLine: number,
  { root, prefix }: Folder,
): object {
  const [{ target, at, reason, input, trace, replay, preexisting, evidence }] = group;
  const [, file = target.slice(0, target.lastIndexOf("::")), line = targetLine] =
    /^(.+):([1-9]\d*)$/.exec(at ?? "") ?? [];
  // `at` comes from the traced code, and a hash of the line is published.
  const source = isTreeFile(root, file) && !isRealEnvFile(file) ? readFileSync(join(root, file), "utf8") : undefined;
  const uri = (prefix + file).split("/").map(encodeURIComponent).join("/");
  return {
    ruleId: ruleId(group[0]),
    level: "error",
    message: toMessage([`${target}: ${reason}`, `Input: ${input}`, ...(replay ? [`Replay: ${replay}`] : [])]),
    locations: [
      {
        physicalLocation: { artifactLocation: { uri, uriBaseId: "SRCROOT" }, region: { startLine: Number(line) } },
        logicalLocations: [{ fullyQualifiedName: target, kind: "function" }],
      },
    ],
    baselineState: preexisting ? "unchanged" : "new",
    partialFingerprints: {
      ...(source !== undefined && { primaryLocationLineHash: fingerprintLine(source, Number(line)) }),
      "target/v1": hashOf(`${ruleId(group[0])} ${target}`),
    },
    properties: { probes: group.map(({ id }) => id), evidence, trace },
  };
}

/** In SARIF's plain text, brackets make a link and braces a placeholder. */
function toMessage(lines: string[]): { text: string } {
  const escaped = lines.map((line) =>
    terminalText(line)
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&"),
  );
  return { text: escaped.join("\n") };
}
