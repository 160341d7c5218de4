import { posix } from "node:path";
import { isRecord } from "../../input/json.ts";
import { grammarOf, languageOf } from "../../language/index.ts";
import { partsOf, type SyntaxNode } from "../../language/node.ts";
import { loadParser } from "../../language/syntax.ts";
import type { Probe, ProbeData } from "../probe.ts";
import { loadsCode } from "../project/variables.ts";
import { type Rejection, STATIC_RULES } from "../rejection.ts";
import type { Target } from "../target.ts";
import { isCodePath } from "./code-paths.ts";
import { findFabrications } from "./fabrication.ts";
import { findIntrospection } from "./introspection.ts";
import { findReplacements } from "./replacement.ts";
import { createResolver } from "./resolver.ts";
import { readScript } from "./script.ts";

const MAX_NODES = 20_000;
const MAX_DEPTH = 100;

/** The first static rule that a probe breaks. What these rules miss is left to the tracer, when the script runs. */
export async function findStaticRejection(probe: Probe, target: Target): Promise<Rejection | undefined> {
  if (probe.form === "broken") return { rule: probe.rule, reason: probe.reason };
  if (probe.form === "data") return dataRejection(probe.data);
  const file = `probe.${probe.extension}`;
  const grammar = grammarOf(file);
  if (!grammar || languageOf(file)?.verification?.runtime !== target.language)
    return {
      rule: "parse_error",
      reason: `A .${probe.extension} script cannot call ${target.file}. Write it in that file's language.`,
    };
  const root = (await loadParser())(grammar, probe.source);
  if (partsOf(root).length === 0) return { rule: "no_probe_files", reason: "The script holds no code." };
  const tooLarge: Rejection = {
    rule: "parse_error",
    reason: "The script is too long or too deeply nested to check. Shorten it.",
  };
  const nodes = listNodes(root);
  if (!nodes) return tooLarge;
  // The parser recovers from a missing bracket by inserting a token of no width.
  const fault = nodes.find((node) => node.is("ERROR") || node.range().start.index === node.range().end.index);
  if (fault) return { rule: "parse_error", reason: `The script does not parse, at line ${lineOf(fault)}.` };
  try {
    const script = readScript(nodes, target.language === "python");
    const resolver = createResolver(script);
    const breaches = [
      ...findReplacements(script, resolver, target),
      ...findIntrospection(nodes, script, resolver),
      ...findFabrications(script, resolver),
    ];
    const [first] = STATIC_RULES.flatMap((rule) => breaches.filter((breach) => breach.rule === rule));
    return first && { rule: first.rule, reason: `The probe ${first.does}, at line ${lineOf(first.node)}.` };
  } catch (error) {
    // A chain of thousands of aliases overflows the stack.
    if (error instanceof RangeError) return tooLarge;
    throw error;
  }
}

function dataRejection({ env, files }: ProbeData): Rejection | undefined {
  const variable = Object.keys(env).find(loadsCode);
  if (variable) return { rule: "target_path_replaced", reason: `The probe sets ${variable}, which loads code.` };
  const absolutePath = (name: string): string => posix.resolve("/root", name.replace("{{root}}", "/root"));
  const places = Object.keys(files).map(absolutePath);
  for (const [name, value] of Object.entries(files)) {
    // A link that points at code is allowed, unless another entry has the same path and so writes through it.
    const isShared = places.indexOf(absolutePath(name)) !== places.lastIndexOf(absolutePath(name));
    const path = isShared && isRecord(value) && typeof value.$link === "string" ? value.$link : name;
    if (isCodePath(path) || isCodePath(name))
      return { rule: "non_test_code_path", reason: `The probe plants code at ${path}.` };
  }
  return undefined;
}

function listNodes(root: SyntaxNode): SyntaxNode[] | undefined {
  const nodes: SyntaxNode[] = [];
  const visit = (node: SyntaxNode, depth: number): boolean =>
    nodes.push(node) <= MAX_NODES && depth <= MAX_DEPTH && node.children().every((child) => visit(child, depth + 1));
  return visit(root, 0) ? nodes : undefined;
}

function lineOf(node: SyntaxNode): number {
  return node.range().start.line + 1;
}
