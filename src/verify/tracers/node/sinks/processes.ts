import childProcess from "node:child_process";
import fs from "node:fs";
import type { EventBody } from "../events.ts";
import { field, record } from "../hook.ts";
import { toText } from "../value.ts";

export function hookProcesses(): void {
  // Every asynchronous form ends here, promisified ones too, with the shell already in its arguments.
  record(childProcess.ChildProcess.prototype, ["spawn"], "process", ({ args: [options] }) =>
    describeProcess([field(options, "file"), ...(field(options, "args") as unknown[]).slice(1)].map(toText)),
  );
  record(childProcess, ["execSync", "execFileSync", "spawnSync"], "process", ({ args }, name) => {
    const argv = [args[0], ...(Array.isArray(args[1]) ? args[1] : [])].map(toText);
    const shell = field(Array.isArray(args[1]) ? args[2] : (args[1] ?? args[2]), "shell");
    if (name !== "execSync" && !shell) return describeProcess(argv);
    const line = argv.join(" ");
    return { type: "process", argv: [typeof shell === "string" ? shell : "/bin/sh", "-c", line], shell: line };
  });
}

/** The console writes through these, so its text is seen as formatted. */
export function hookLogs(): void {
  for (const via of ["stdout", "stderr"] as const) {
    record(process[via], ["write"], "log", ({ args }) =>
      toText(args[0]) ? { type: "log", via, text: toText(args[0]) } : undefined,
    );
  }
  record(fs, ["write", "writeSync"], "log", ({ args: [fd, text] }) =>
    fd === 1 || fd === 2 ? { type: "log", via: fd === 1 ? "stdout" : "stderr", text: toText(text) } : undefined,
  );
}

function describeProcess(argv: string[]): EventBody {
  const isShell = /(?:^|\/)(?:ba|da|z|k|a)?sh$/.test(argv[0] ?? "");
  const option = isShell ? argv.findIndex((word) => /^-[a-z]{0,8}c[a-z]{0,8}$/.test(word)) : -1;
  return { type: "process", argv: argv.slice(0, 500), shell: option > 0 ? argv[option + 1] : undefined };
}
