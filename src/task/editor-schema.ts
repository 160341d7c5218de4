import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "./discover.ts";

type Shape = "task" | "config";

/** A copy lies beside the YAML file, so that the line which names it holds no path of this machine and no URL. */
export function editorSchema(shape: Shape): { name: string; text: string } {
  return { name: nameOf(shape), text: readFileSync(join(packageRoot, "schemas", `${shape}.json`), "utf8") };
}

export function schemaLine(shape: Shape): string {
  return `# yaml-language-server: $schema=./${nameOf(shape)}\n`;
}

function nameOf(shape: Shape): string {
  return `overclaim.${shape}.schema.json`;
}
