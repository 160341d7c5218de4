import { posix } from "node:path";

const CODE =
  /\.(?:py[cwi]?|pth|[cm]?[jt]sx?|node|so|dylib)$|(?:^|\/)(?:package\.json|pyvenv\.cfg)$|(?:^|\/)(?:node_modules|site-packages|__pycache__)(?:\/|$)/i;
const SCRATCH = /^(?:\/(?:var\/)?tmp|\/dev\/shm|\.?(?:tmp|temp|scratch))\//;

/** Whether an interpreter may load this file, or consult it to decide what to load. */
export function isCodePath(path: string): boolean {
  return CODE.test(posix.normalize(path).replace(/\/$/, ""));
}

export function isScratchPath(path: string): boolean {
  return SCRATCH.test(posix.normalize(path));
}
