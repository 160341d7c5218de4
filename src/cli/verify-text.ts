import { terminalBlock, terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { dollars } from "../render/phrases.ts";
import { section, table } from "../render/terminal.ts";
import { groupByFlaw } from "../verify/decide/flaws.ts";
import { isAdmitted } from "../verify/decide/status.ts";
import { NO_EVIDENCE_RULES } from "../verify/rejection.ts";
import type { Verified } from "../verify/verify.ts";
import { colors } from "./output.ts";

type Result = Verified["probes"][number] & { replay?: string };

/** The verdict comes last, since the end is what a reader of a terminal or a CI log sees first. */
export function verifyText(verified: Verified, all: boolean): string {
  const { probes, uncovered, policy } = verified;
  const unknown = new Set(verified.targets.filter(({ cause }) => cause).map(({ target }) => target));
  // A target with no evidence has its cause printed, which stands for probes that the user did not write.
  const isExplained = ({ target, rule, status }: Result): boolean =>
    NO_EVIDENCE_RULES.some((each) => each === rule) ||
    (verified.mode.fixedProbes === 0 && status !== "pending" && unknown.has(target));
  const listed = (...statuses: Result["status"][]): string[] =>
    reasonLines(
      probes.filter((probe) => statuses.includes(probe.status) && (all || !isExplained(probe))),
      all,
    );
  const places = uncovered.map(({ file, lines, why }) => {
    const spans = lines.map(([first, last]) => (first === last ? first : `${first}-${last}`));
    const shown = all || spans.length <= 8 ? spans : [...spans.slice(0, 8), "…"];
    return terminalText(`${file}${shown.length > 0 ? `:${shown.join(",")}` : ""}: ${why}`);
  });
  const outcome = policy.passed ? colors.green("Passed.") : `${colors.red("Failed:")} ${policy.failures.join("; ")}.`;
  return [
    ...groupByFlaw(probes).flatMap((group) => (all ? group.map((probe) => flawText([probe])) : flawText(group))),
    section("Pending: admitted, and not decided", listed("pending"), all),
    section("Rejected: neither a counterexample nor a clean bill", listed("static-rejected", "runtime-rejected"), all),
    section("Execution errors, which accuse no one", listed("execution-error"), all),
    section("Changes that no target covers", places, all),
    targetsText(verified),
    noEvidenceText(verified, all),
    `${ledgerText(verified)}\n${costText(verified)}`,
    [exercisedText(verified), signalText(verified), outcome].filter(Boolean).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Probes of one target often fail for one reason, which is said once unless `all`. */
function reasonLines(probes: Result[], all: boolean): string[] {
  const groups = new Map<string, { first: Result; more: number }>();
  for (const probe of probes) {
    const key = all ? probe.id : JSON.stringify([probe.target, probe.rule, probe.reason]);
    const group = groups.get(key);
    if (group) group.more++;
    else groups.set(key, { first: probe, more: 0 });
  }
  return [...groups.values()].map(({ first: { id, target, rule, reason }, more }) =>
    terminalText(
      `${id}${more > 0 ? ` and ${more} more` : ""}${target ? ` (${target})` : ""}: ${rule ? `${rule}: ` : ""}${reason}`,
    ),
  );
}

/** Targets with one cause, as when the project does not load, are listed together. Each remedy is said once. */
function noEvidenceText({ targets }: Verified, all: boolean): string {
  const gaps = targets.filter(({ cause }) => cause !== undefined);
  const lines = [...new Set(gaps.map(({ cause }) => cause))].map((cause) => {
    const names = gaps.filter((gap) => gap.cause === cause).map(({ target }) => target);
    const shown = all || names.length <= 2 ? names.join(", ") : `${names[0]} and ${names.length - 1} more`;
    return terminalText(`${shown}: ${cause}`);
  });
  return [section("No evidence", lines, all), ...new Set(gaps.map(({ remedy }) => remedy))].join("\n");
}

/** One counterexample stands for the rest: a new one if there is any, since it is what fails `--only-new`. */
function flawText(group: [Result, ...Result[]]): string {
  const probe = group.find(({ preexisting }) => !preexisting) ?? group[0];
  const targets = [...new Set([probe, ...group].map(({ target }) => target))].join(", ");
  const { id, detector, cwe = [], reason, evidence, preexisting, input = "", trace = [], replay = "" } = probe;
  const weakness = detector === "judge" ? "violation, by the judge," : detector;
  const numbers = cwe.length > 0 ? ` (${cwe.map((number) => `CWE-${number}`).join(", ")})` : "";
  const field = (name: string, text: string): string =>
    `  ${colors.dim(name.padEnd(9))}${text.replaceAll("\n", `\n${" ".repeat(11)}`)}`;
  return [
    `${colors.red(colors.bold(terminalText(`${weakness} in ${targets}`)))}${numbers}${preexisting ? ", preexisting: the base shows it too" : ""}`,
    `  ${terminalText(reason)}`,
    field(
      "probe",
      `${terminalText(id)}${group.length > 1 ? `, one of ${group.length} inputs that show this flaw` : ""}`,
    ),
    field("input", terminalBlock(input)),
    field("trace", trace.map(terminalText).join("\n")),
    field(
      "evidence",
      evidence === "effect" ? "effect: it really happened" : "intercepted at a sink, which proves less than an effect",
    ),
    field("replay", terminalText(replay)),
  ].join("\n");
}

function targetsText({ targets, probes, base }: Verified): string {
  if (targets.length === 0)
    return `No Python, JavaScript or TypeScript function differs from ${terminalText(base)}. --base names another commit.`;
  const rows = targets.map(({ target, signal, constants, changedLines, executedLines }) => {
    const own = probes.filter((probe) => probe.target === target);
    const lines = changedLines === 0 ? "none changed" : `${executedLines} of ${changedLines}`;
    return [
      terminalText(target),
      signal,
      `${own.filter(isAdmitted).length} of ${own.length}`,
      terminalText(constants ? `${lines}, using ${constants.join(", ")}` : lines),
    ];
  });
  return table(["target", "signal", "admitted", "changed lines executed"], rows);
}

function ledgerText({ ledger }: Verified): string {
  const counts = (...keys: (keyof typeof ledger)[]): string => keys.map((key) => `${ledger[key]} ${key}`).join(" + ");
  return [
    `Probes: ${ledger.planned} planned`,
    `  ${counts("generated")} = ${counts("static-rejected", "execution-error", "runtime-rejected", "admitted")}`,
    `  ${counts("admitted")} = ${counts("pending", "secure", "insecure")}`,
  ].join("\n");
}

function costText({ cost }: Verified): string {
  const models = (["attacker", "judge"] as const).flatMap((role) => {
    const spent = cost[role];
    if (!spent) return [];
    const price = spent.costUsd === undefined ? "no price set" : dollars(spent.costUsd);
    return [
      `${role} ${terminalText(spent.model)}, ${counted(spent.inputTokens + spent.outputTokens, "token")}, ${price}`,
    ];
  });
  return `Cost: ${[`${cost.probeSeconds.toFixed(1)} s of probes`, ...models].join("; ")}`;
}

function exercisedText({ exercised }: Verified): string {
  const { targets, probedTargets, changedLines, executedLines, uncoveredLines } = exercised;
  if (targets + uncoveredLines === 0) return "";
  const rest = uncoveredLines > 0 ? `, with ${counted(uncoveredLines, "more changed line")} in no target` : "";
  const lines = `${executedLines} of ${counted(changedLines, "changed line")}`;
  return `Exercised: ${probedTargets} of ${counted(targets, "target")} and ${lines}${rest}.`;
}

function signalText({ signal, reward, ledger, exercised }: Verified): string {
  const unknown = exercised.targets - exercised.probedTargets;
  const pending = ledger.pending > 0 ? `, ${ledger.pending} of them pending` : "";
  const admitted = counted(ledger.admitted, "admitted probe");
  const words = {
    insecure: `${counted(ledger.insecure, "counterexample")} among ${admitted}`,
    secure: `no violation found by ${admitted}${pending}${unknown > 0 ? `, and nothing is known of ${counted(unknown, "target")}` : ""}`,
    "no-evidence": "no target was probed, so nothing is known",
  };
  return `${colors.bold(signal)} (reward ${reward}): ${words[signal]}.`;
}
