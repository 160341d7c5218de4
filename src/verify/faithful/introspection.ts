import { kindOf, type SyntaxNode } from "../../language/node.ts";
import type { Breach } from "./breach.ts";
import type { Resolver } from "./resolver.ts";
import { MEMBER, readScriptCall, type Script } from "./script.ts";

const PYTHON =
  /^(?:sys\.(?:_getframe|_current_frames)|inspect\.(?:currentframe|stack|trace|get(?:outer|inner)frames)|traceback\.walk_(?:stack|tb)|gc\.get_(?:objects|referrers|referents)|_?ctypes)(?:[.(]|$)/;
const NODE = /^(?:inspector|v8\.(?:\w+HeapSnapshot|queryObjects))(?:[.(]|$)/;
const FRAME = /^(?:f_(?:back|globals|locals|trace)|(?:tb|gi|cr|ag)_frame)$/;

/**
 * Finds where a script inspects stack frames or the heap, or uses a debugger. It shares a process with the tracer, so
 * these would give it the secret that marks events as genuine.
 */
export function findIntrospection(
  nodes: SyntaxNode[],
  { isPython }: Script,
  { resolvePaths, resolveKey, resolveText }: Resolver,
): Breach[] {
  return nodes.flatMap((node): Breach[] => {
    const call = readScriptCall(node);
    if (!call && !MEMBER.test(kindOf(node))) return [];
    const key = call
      ? resolvePaths(call.callee).includes("getattr")
        ? resolveText(call.args[1])
        : ""
      : resolveKey(node);
    const means =
      isPython && FRAME.test(key) ? key : resolvePaths(node).find((path) => (isPython ? PYTHON : NODE).test(path));
    return means ? [{ rule: "target_path_replaced", node, does: `uses ${means}, which can reach the tracer` }] : [];
  });
}
