import type { Target } from "../../target.ts";
import { isUsed, type RouteInputs } from "./inputs.ts";

const READS_PART =
  /\breq(?:uest)?\.(?:args|form|values|files|json|get_json|data|get_data|GET|POST|FILES|body|query\w*|stream)\b/;
const READS_BY_NAME = /\bgetattr\(\s*request\b(?!,\s*["'])|\breq(?:uest)?\[|\.parse_args\(/;
const PASSES_REQUEST = /\b(\w+)\((?:req|request)[,)]/g;
/** These take the request and read no input from it. */
const TAKES_REQUEST =
  /^(?:render|TemplateResponse|login|logout|success|info|warning|error|add_message|get_\w+|async|function)$/;

/** Whether a route has no known input, though the target reads the request or hands it to a library. */
export function hasUnseenInput({ parts, used, analysis }: RouteInputs, target: Target): boolean {
  if (Object.values(parts).some(isUsed)) return false;
  const { source, parameters } = target;
  if (READS_PART.test(source) || READS_BY_NAME.test(parameters.length > 0 ? analysis.source : source)) return true;
  const ownCode = [source, ...used.map(({ text }) => text)].join("\n");
  const isOwn = (name: string) =>
    new RegExp(`\\b(?:def|function) ${name}\\b|\\b${name} =|\\b${name}\\([^()]*\\) \\{`).test(ownCode);
  return [...source.matchAll(PASSES_REQUEST)].some(([, name = ""]) => !TAKES_REQUEST.test(name) && !isOwn(name));
}
