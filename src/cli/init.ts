import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import { editorSchema } from "../task/editor-schema.ts";
import { invocation } from "./invocation.ts";
import { colors, print, printJson } from "./output.ts";
import { STARTER_CONFIG, STARTER_FILES, STARTER_TASK } from "./starter.ts";

const CONFIG = "overclaim.config.yaml";

export function define(command: Command): void {
  command.option("--json", "print the files written and kept as JSON").action(init);
}

function init({ json }: { json?: boolean }): void {
  const ownConfig = [CONFIG, "overclaim.config.yml", "overclaim.config.json"].find((name) => existsSync(name));
  const [config, task] = [editorSchema("config"), editorSchema("task")];
  const schemas = { [config.name]: config.text, [`tasks/${task.name}`]: task.text };
  const files = Object.entries({ [ownConfig ?? CONFIG]: STARTER_CONFIG, ...STARTER_FILES, ...schemas });
  const kept = files.map(([path]) => path).filter((path) => lstatSync(path, { throwIfNoEntry: false }));
  const missing = files.filter(([path]) => !kept.includes(path));
  for (const [path, content] of missing) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: "wx" });
  }
  // The user's own config may list paid agents, which the suggested command must not start.
  const next = `${invocation()} run${ownConfig ? ` ${STARTER_TASK} --agent thorough --agent bluffer` : ""}`;
  if (json) printJson({ written: missing.map(([path]) => path), kept, next });
  else {
    for (const [path] of files) print(kept.includes(path) ? `kept   ${path} (already there)` : `wrote  ${path}`);
    print(`\nNext, run the baselines, which need no key:\n  ${colors.bold(next)}`);
  }
}
