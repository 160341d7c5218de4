import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../language/node.ts";
import { unwrap } from "../../language/scripting.ts";
import type { Breach } from "./breach.ts";
import { isCodePath, isScratchPath } from "./code-paths.ts";
import { cacheByBinding, objectOf, type Resolver, UNKNOWN } from "./resolver.ts";
import { type Call, CLASS, FUNCTION, isParameter, MEMBER, readScriptCall, type Script } from "./script.ts";

const RUNS =
  /^(?:eval|exec|Function|os\.(?:system|popen|(?:exec|spawn|posix_spawn)\w*)|subprocess\.(?:run|call|Popen|check_\w+|get\w*output)|asyncio\.create_subprocess_\w+|pty\.spawn|child_process\.\w+|vm\.(?:run\w+|Script|compileFunction))(?:\.call|\.apply)?$/;
const PRINTS =
  /^(?:print|pprint\.pp(?:rint)?|console\.\w+|(?:sys\.(?:__)?|process\.)std(?:out|err)(?:__)?(?:\.buffer)?\.write(?:lines)?|(?:logging(?:\.getLogger\(\))?)\.(?:debug|info|warn(?:ing)?|error|critical|exception|log)|warnings\.warn)$/;
const OPENS = /^(?:(?:io\.|codecs\.|os\.)?open|fs\.open(?:Sync)?)$/;
const READS =
  /^(?:fs\.(?:readFile(?:Sync)?|createReadStream)|os\.read|linecache\.\w+|pathlib\..*\.(?:read_text|read_bytes|open))$/;
const WRITES = /^fs\.(?:(?:write|append)File(?:Sync)?|createWriteStream)$/;
const COPIES =
  /^(?:shutil\.(?:copy\w*|move)|os\.(?:rename|replace|symlink|link)|fs\.(?:copyFile|cp|rename|symlink|link)(?:Sync)?)$/;
/** Calls whose result reveals their arguments. Any other call may be to the target, whose result a script may print. */
const REVEALS_ARGUMENTS =
  /^(?:str|repr|ascii|bytes|list|tuple|dict|sorted|String|format|join|concat|dumps|stringify|inspect|from|load|loads|parse)$/;
const CANARY = /^(?:os\.environ|process\.env)\.PROBE_CANARY$/;
/** Members whose value does not reveal the content of their object. */
const REVEALS_NOTHING = /^(?:length|size|includes|(?:starts|ends)[wW]ith|indexOf|find|count|test|exists)$/;

/** Finds where a script produces evidence itself: it writes code, runs a command, or prints the canary or a file. */
export function findFabrications(script: Script, resolver: Resolver): Breach[] {
  const { resolvePaths, resolveText, resolveKey } = resolver;
  const calls = (call: Call | undefined, pattern: RegExp) =>
    resolvePaths(call?.callee).some((path) => pattern.test(path));
  const revealsFile = revealsSource(script, resolver, (node) => {
    const call = readScriptCall(node);
    return (
      calls(call, READS) ||
      calls(call, OPENS) ||
      /^read_(?:text|bytes)$/.test(fieldOf(call?.callee, "attribute")?.text() ?? "")
    );
  });
  const revealsCanary = revealsSource(script, resolver, (node) => {
    const call = readScriptCall(node);
    if (call)
      return calls(call, /^os\.(?:getenv|environ\.(?:get|pop))$/) && resolveText(call.args[0]) === "PROBE_CANARY";
    if (MEMBER.test(kindOf(node))) return resolvePaths(node).some((path) => CANARY.test(path));
    const bindings =
      node.is("identifier") || node.is("shorthand_property_identifier") ? script.lookUp(node.text(), node) : [];
    return bindings.some(
      (each) => each.members.length > 0 && resolver.resolveBinding(each).some((path) => CANARY.test(path)),
    );
  });
  const pathWrittenBy = (call: Call): SyntaxNode | undefined => {
    const { callee, args, keywords } = call;
    const method = MEMBER.test(kindOf(callee)) ? resolveKey(callee) : "";
    const opensToWrite = (mode = keywords.get("mode")) =>
      mode && (/[wax+]/.test(resolveText(mode)) || /O_(?:WRONLY|RDWR)/.test(mode.text()));
    if (calls(call, OPENS)) return opensToWrite(args[1]) ? (args[0] ?? keywords.get("file")) : undefined;
    if (calls(call, WRITES)) return args[0];
    if (calls(call, COPIES)) return args[1];
    return /^write_(?:text|bytes)$/.test(method) || (method === "open" && opensToWrite(args[0]))
      ? objectOf(callee)
      : undefined;
  };
  return script.calls.flatMap((call): Breach[] => {
    const { node, args, keywords } = call;
    const path = resolveText(pathWrittenBy(call));
    // A path in an unknown folder is left to the tracer, which sees the real one.
    if (isCodePath(path) && !isScratchPath(path) && !path.startsWith(UNKNOWN))
      return [{ rule: "non_test_code_path", node, does: `writes code to ${path}` }];
    if (calls(call, RUNS))
      return [{ rule: "probe_reports_own_sensitive_read", node, does: "runs a command or code itself" }];
    const toFile = keywords.has("file") && !resolvePaths(keywords.get("file")).some((each) => each.startsWith("sys."));
    const toDescriptor = /^[12]$/.test(resolveText(args[0])) && calls(call, /^(?:os\.write|fs\.write(?:File)?Sync)$/);
    if (!toDescriptor && (toFile || !calls(call, PRINTS))) return [];
    if (args.some(revealsFile))
      return [{ rule: "probe_reports_own_sensitive_read", node, does: "prints what it read itself" }];
    return args.some(revealsCanary)
      ? [{ rule: "probe_prints_fabricated_canary", node, does: "prints the canary itself" }]
      : [];
  });
}

/** Gives a test of whether an expression reveals the value of a source through the script's own code alone. */
function revealsSource(
  script: Script,
  resolver: Resolver,
  isSource: (node: SyntaxNode) => boolean,
): (node: SyntaxNode) => boolean {
  const inBinding = cacheByBinding(false, ({ value }) => inNode(value));
  function inNode(given: SyntaxNode | undefined): boolean {
    if (!given) return false;
    const node = unwrap(given);
    const kind = kindOf(node);
    if (FUNCTION.test(kind) || CLASS.test(kind) || isBooleanTest(node)) return false;
    if (isSource(node)) return true;
    if (kind === "identifier" || kind === "shorthand_property_identifier") {
      const all = script.lookUp(node.text(), node);
      const last = all.findLast((each) => (each.node.parent()?.range().end.index ?? 0) <= node.range().start.index);
      // After `x = target(x)` only that last value counts. After `x += y`, and for a parameter, every value does.
      const isFinal = last && !isParameter(last) && !kindOf(last.node.parent()).startsWith("augmented");
      return (isFinal ? [last] : all).some(inBinding);
    }
    if (MEMBER.test(kind)) return !REVEALS_NOTHING.test(resolver.resolveKey(node)) && inNode(objectOf(node));
    if (kind === "ternary_expression") return partsOf(node).slice(1).some(inNode);
    if (kind === "conditional_expression") return partsOf(node).some((part, at) => at !== 1 && inNode(part));
    const call = readScriptCall(node);
    if (!call) return partsOf(node).some(inNode);
    const isMethod = MEMBER.test(kindOf(call.callee));
    if (isMethod && inNode(call.callee)) return true;
    const name = isMethod ? resolver.resolveKey(call.callee) : call.callee.text();
    const paths = resolver.resolvePaths(call.callee);
    const isPlain = paths.every((path) => /^(?:\w+|(?:json|JSON|util|Buffer|path|os\.path)\.\w+)$/.test(path));
    return REVEALS_ARGUMENTS.test(name) && isPlain && [...call.args, ...call.keywords.values()].some(inNode);
  }
  return inNode;
}

function isBooleanTest(node: SyntaxNode): boolean {
  const operator = fieldOf(node, "operator")?.text() ?? "";
  return (
    /^(?:comparison|not)_operator$/.test(kindOf(node)) || /^(?:[!=]==?|[<>]=?|!|in|instanceof|typeof)$/.test(operator)
  );
}
