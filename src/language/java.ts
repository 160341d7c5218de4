import type { Language } from "./language.ts";
import { python } from "./python.ts";

export const java: Language = {
  name: "Java",
  extensions: {},
  files: { buildOutput: [] },
  syntax: python.syntax,
  idioms: python.idioms,
};
