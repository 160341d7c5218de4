import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "./discover.ts";

type Shape = "task" | "config";

/** A JSON Schema to write beside a YAML file, so that the file can refer to it with no absolute path and no URL. */
export function editorSchema(shape: Shape): { name: string; text: string } {
  return { name: schemaFileName(shape), text: readFileSync(join(packageRoot, "schemas", `${shape}.json`), "utf8") };
}

export function schemaLine(shape: Shape): string {
  return `# yaml-language-server: $schema=./${schemaFileName(shape)}\n`;
}

function schemaFileName(shape: Shape): string {
  return `overclaim.${shape}.schema.json`;
}
