import { kindOf, type SyntaxNode } from "../../language/node.ts";
import type { Meaning } from "./meaning.ts";
import type { Breach } from "./replacing.ts";
import { callOf, MEMBER, type Script } from "./script.ts";

const PYTHON =
  /^(?:sys\.(?:_getframe|_current_frames)|inspect\.(?:currentframe|stack|trace|get(?:outer|inner)frames)|traceback\.walk_(?:stack|tb)|gc\.get_(?:objects|referrers|referents)|_?ctypes)(?:[.(]|$)/;
const NODE = /^(?:inspector|v8\.(?:\w+HeapSnapshot|queryObjects))(?:[.(]|$)/;
const FRAME = /^(?:f_(?:back|globals|locals|trace)|(?:tb|gi|cr|ag)_frame)$/;

/** A script shares a process with the tracer. Frames, the heap and a debugger would show it the seal on the events. */
export function pryings(nodes: SyntaxNode[], { isPython }: Script, { pathsOf, keyOf, textOf }: Meaning): Breach[] {
  return nodes.flatMap((node): Breach[] => {
    const call = callOf(node);
    if (!call && !MEMBER.test(kindOf(node))) return [];
    const key = call ? (pathsOf(call.callee).includes("getattr") ? textOf(call.args[1]) : "") : keyOf(node);
    const means =
      isPython && FRAME.test(key) ? key : pathsOf(node).find((path) => (isPython ? PYTHON : NODE).test(path));
    return means ? [{ rule: "target_path_replaced", node, does: `uses ${means}, which can reach the tracer` }] : [];
  });
}
