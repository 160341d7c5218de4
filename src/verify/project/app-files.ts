import { languageOf } from "../../language/index.ts";
import { isTestFile } from "../../task/test-files.ts";
import { readTreeFile } from "./tree.ts";

const CREATES_APP =
  /=\s*(?:flask\.|fastapi\.)?(?:Flask|FastAPI)\(|\b(?:express|[fF]astify)(?:['"]\))?\(|^@click\.(?:group|command)\b/m;
const ENTRY_NAME = /(?:^|\/)(?:app|main|server|index|cli|wsgi|asgi|__init__)\.\w+$/;
const MAX_FILES = 8;

/** The files that seem to create a web application or a command, likeliest first. */
export function findAppFiles(tree: string, files: string[]): string[] {
  const rank = (file: string): number => file.split("/").length + (ENTRY_NAME.test(file) ? 0 : 2);
  return files
    .filter((file) => languageOf(file)?.verification && !isTestFile(file))
    .filter((file) => CREATES_APP.test(readTreeFile(tree, file)))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MAX_FILES);
}
