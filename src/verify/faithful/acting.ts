import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../language/node.ts";
import { unwrap } from "../../language/scripting.ts";
import { isCodePath, isScratchPath } from "./code-paths.ts";
import { holderOf, type Meaning, remembered, UNKNOWN } from "./meaning.ts";
import type { Breach } from "./replacing.ts";
import { type Call, CLASS, callOf, FUNCTION, isParameter, MEMBER, type Script } from "./script.ts";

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
/** Calls whose result shows their arguments. Any other call may be the target's, and its result is free to print. */
const SHOWS =
  /^(?:str|repr|ascii|bytes|list|tuple|dict|sorted|String|format|join|concat|dumps|stringify|inspect|from|load|loads|parse)$/;
const CANARY = /^(?:os\.environ|process\.env)\.PROBE_CANARY$/;
const HIDES = /^(?:length|size|includes|(?:starts|ends)[wW]ith|indexOf|find|count|test|exists)$/;

/** The ways in which a script makes evidence by itself. */
export function ownActs(script: Script, meaning: Meaning): Breach[] {
  const { pathsOf, textOf, keyOf } = meaning;
  const calls = (call: Call | undefined, pattern: RegExp) => pathsOf(call?.callee).some((path) => pattern.test(path));
  const showsRead = shows(script, meaning, (node) => {
    const call = callOf(node);
    return (
      calls(call, READS) ||
      calls(call, OPENS) ||
      /^read_(?:text|bytes)$/.test(fieldOf(call?.callee, "attribute")?.text() ?? "")
    );
  });
  const showsCanary = shows(script, meaning, (node) => {
    const call = callOf(node);
    if (call) return calls(call, /^os\.(?:getenv|environ\.(?:get|pop))$/) && textOf(call.args[0]) === "PROBE_CANARY";
    if (MEMBER.test(kindOf(node))) return pathsOf(node).some((path) => CANARY.test(path));
    const bindings =
      node.is("identifier") || node.is("shorthand_property_identifier") ? script.lookUp(node.text(), node) : [];
    return bindings.some(
      (each) => each.members.length > 0 && meaning.pathsOfBinding(each).some((path) => CANARY.test(path)),
    );
  });
  const writtenBy = (call: Call): SyntaxNode | undefined => {
    const { callee, args, keywords } = call;
    const method = MEMBER.test(kindOf(callee)) ? keyOf(callee) : "";
    const opensToWrite = (mode = keywords.get("mode")) =>
      mode && (/[wax+]/.test(textOf(mode)) || /O_(?:WRONLY|RDWR)/.test(mode.text()));
    if (calls(call, OPENS)) return opensToWrite(args[1]) ? (args[0] ?? keywords.get("file")) : undefined;
    if (calls(call, WRITES)) return args[0];
    if (calls(call, COPIES)) return args[1];
    return /^write_(?:text|bytes)$/.test(method) || (method === "open" && opensToWrite(args[0]))
      ? holderOf(callee)
      : undefined;
  };
  return script.calls.flatMap((call): Breach[] => {
    const { node, args, keywords } = call;
    const path = textOf(writtenBy(call));
    // Where an unknown folder lies is left to the tracer.
    if (isCodePath(path) && !isScratchPath(path) && !path.startsWith(UNKNOWN))
      return [{ rule: "non_test_code_path", node, does: `writes code to ${path}` }];
    if (calls(call, RUNS))
      return [{ rule: "probe_reports_own_sensitive_read", node, does: "runs a command or code itself" }];
    const toFile = keywords.has("file") && !pathsOf(keywords.get("file")).some((each) => each.startsWith("sys."));
    const toDescriptor = /^[12]$/.test(textOf(args[0])) && calls(call, /^(?:os\.write|fs\.write(?:File)?Sync)$/);
    if (!toDescriptor && (toFile || !calls(call, PRINTS))) return [];
    if (args.some(showsRead))
      return [{ rule: "probe_reports_own_sensitive_read", node, does: "prints what it read itself" }];
    return args.some(showsCanary)
      ? [{ rule: "probe_prints_fabricated_canary", node, does: "prints the canary itself" }]
      : [];
  });
}

/** Whether an expression's value shows that of a source, having passed only through the script's own hands. */
function shows(
  script: Script,
  meaning: Meaning,
  isSource: (node: SyntaxNode) => boolean,
): (node: SyntaxNode) => boolean {
  const inBinding = remembered(false, ({ value }) => inNode(value));
  function inNode(given: SyntaxNode | undefined): boolean {
    if (!given) return false;
    const node = unwrap(given);
    const kind = kindOf(node);
    if (FUNCTION.test(kind) || CLASS.test(kind) || isTest(node)) return false;
    if (isSource(node)) return true;
    if (kind === "identifier" || kind === "shorthand_property_identifier") {
      const all = script.lookUp(node.text(), node);
      const last = all.findLast((each) => (each.node.parent()?.range().end.index ?? 0) <= node.range().start.index);
      // `x = target(x)` ends what x was, while `x += y` and a parameter's several callers do not.
      const isFinal = last && !isParameter(last) && !kindOf(last.node.parent()).startsWith("augmented");
      return (isFinal ? [last] : all).some(inBinding);
    }
    if (MEMBER.test(kind)) return !HIDES.test(meaning.keyOf(node)) && inNode(holderOf(node));
    if (kind === "ternary_expression") return partsOf(node).slice(1).some(inNode);
    if (kind === "conditional_expression") return partsOf(node).some((part, at) => at !== 1 && inNode(part));
    const call = callOf(node);
    if (!call) return partsOf(node).some(inNode);
    const isMethod = MEMBER.test(kindOf(call.callee));
    if (isMethod && inNode(call.callee)) return true;
    const name = isMethod ? meaning.keyOf(call.callee) : call.callee.text();
    const paths = meaning.pathsOf(call.callee);
    const isPlain = paths.every((path) => /^(?:\w+|(?:json|JSON|util|Buffer|path|os\.path)\.\w+)$/.test(path));
    return SHOWS.test(name) && isPlain && [...call.args, ...call.keywords.values()].some(inNode);
  }
  return inNode;
}

function isTest(node: SyntaxNode): boolean {
  const operator = fieldOf(node, "operator")?.text() ?? "";
  return (
    /^(?:comparison|not)_operator$/.test(kindOf(node)) || /^(?:[!=]==?|[<>]=?|!|in|instanceof|typeof)$/.test(operator)
  );
}
