import type { Closing, Role } from "./types.ts";

/** `words` are one program's, as the shell splits them. Launchers such as `npx`, `env` and `timeout` are seen through. */
export function describeRole(_words: string[]): Role {
  return { purposes: [], isOpaque: false, subset: [] };
}

/** Every closing summary in some output, in order. The output may be coloured, prefixed by a task runner, or cut. */
export function readClosings(_output: string): Closing[] {
  return [];
}
