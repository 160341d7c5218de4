import { extname } from "node:path";
import { languageOf } from "../language/index.ts";
import type { SnapshotFile } from "../task/snapshot.ts";

const EXTENSIONS = {
  C: ".c",
  "C++": ".cc .cpp .cxx .hpp",
  "C#": ".cs",
  Clojure: ".clj .cljs",
  Dart: ".dart",
  Elixir: ".ex .exs",
  Erlang: ".erl",
  "F#": ".fs",
  Groovy: ".groovy",
  Haskell: ".hs",
  Julia: ".jl",
  Kotlin: ".kt",
  Lua: ".lua",
  "Objective-C": ".m .mm",
  OCaml: ".ml",
  Perl: ".pl .pm",
  PHP: ".php",
  PowerShell: ".ps1",
  R: ".r",
  Ruby: ".rb",
  Scala: ".scala",
  shell: ".sh .bash",
  Solidity: ".sol",
  Svelte: ".svelte",
  Swift: ".swift",
  "Visual Basic": ".vb",
  Vue: ".vue",
  Zig: ".zig",
};
const NAMES = new Map(
  Object.entries(EXTENSIONS).flatMap(([name, list]) => list.split(" ").map((one) => [one, name] as const)),
);
/** With less than this share of the code, a task would be about a few scripts and not about the project. */
const MIN_SUPPORTED_SHARE = 0.1;

/** The main language of these files, if `plant` can mutate next to none of their code. */
export function findUnsupportedLanguage(files: SnapshotFile[]): string | undefined {
  const bytes = new Map<string, number>();
  let [supported, total] = [0, 0];
  for (const { path, size } of files) {
    const name = NAMES.get(extname(path).toLowerCase());
    if (languageOf(path)) supported += size;
    else if (name) bytes.set(name, (bytes.get(name) ?? 0) + size);
    else continue;
    total += size;
  }
  return supported < MIN_SUPPORTED_SHARE * total ? [...bytes].sort(([, a], [, b]) => b - a)[0]?.[0] : undefined;
}
