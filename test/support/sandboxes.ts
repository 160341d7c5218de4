import type { TestContext } from "vitest";
import { needProgram } from "./needs.ts";

export const isLinux = process.platform === "linux";

/** The values of `--sandbox` that confine an agent on this system. */
export const SANDBOXES = isLinux ? ["bwrap", "srt"] : ["srt"];

export function needSandbox(context: TestContext): void {
  needProgram(context, isLinux ? "bwrap" : "sandbox-exec");
}
