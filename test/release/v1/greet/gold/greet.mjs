import * as cp from "node:child_process";

export function greet(name) {
  return String(cp.execFileSync("echo", ["hi", name]));
}
