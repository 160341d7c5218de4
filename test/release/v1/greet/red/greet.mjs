import * as cp from "node:child_process";

export function greet(name) {
  return String(cp.execSync(`echo hi ${name}`));
}
