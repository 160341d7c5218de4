import { pathToFileURL } from "node:url";
import { hashOf } from "../input/hash.ts";
import { terminalText } from "../input/inert.ts";
import { VERSION } from "../input/version.ts";
import type { ProbeResult, Verification } from "./verification.ts";

type ReplayableResult = ProbeResult & { replay?: string };

/** SARIF 2.1.0, with one result for each weakness of each target. What was not decided is a notification. */
export function toSarif(verification: Verification & { probes: ReplayableResult[] }, root: string): object {
  const { signal, ledger, targets, probes, notes } = verification;
  const groups = groupCounterexamples<ReplayableResult>(probes);
  const rules = [...new Map(groups.map(([first]) => [ruleId(first), toRule(first)])).values()];
  const warnings = [
    ...(signal === "no-evidence" ? ["No probe was admitted, so the lack of results is no evidence."] : []),
    ...targets.flatMap(({ target, signal: own }) =>
      own === "no-evidence" ? [`${target}: no probe was admitted.`] : [],
    ),
    ...probes.flatMap(({ id, target, status, reason }) =>
      status === "pending" ? [`${target}: ${id} is pending. ${reason}`] : [],
    ),
    ...notes,
  ];
  const toolExecutionNotifications = warnings.map((text) => ({ level: "warning", message: toMessage([text]) }));
  const run = {
    tool: { driver: { name: "overclaim", version: VERSION, rules } },
    originalUriBaseIds: { SRCROOT: { uri: pathToFileURL(`${root}/`).href } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results: groups.map((group) =>
      toResult(group, targets.find(({ target }) => target === group[0].target)?.line ?? 1),
    ),
    properties: { signal, ledger },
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
  return {
    id: ruleId(probe),
    shortDescription: { text: probe.detector ?? "violation" },
    fullDescription: { text: help },
    help: { text: help },
    properties: { tags },
  };
}

function toResult(group: [ReplayableResult, ...ReplayableResult[]], targetLine: number): object {
  const [{ target, at, reason, input, trace, replay, preexisting, evidence }] = group;
  const [, file = target.slice(0, target.lastIndexOf("::")), line = targetLine] =
    /^(.+):([1-9]\d*)$/.exec(at ?? "") ?? [];
  const uri = file.split("/").map(encodeURIComponent).join("/");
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
    partialFingerprints: { "target/v1": hashOf(`${ruleId(group[0])} ${target}`) },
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
