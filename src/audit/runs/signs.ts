import { stripVTControlCharacters } from "node:util";
import type { Purpose } from "../programs/types.ts";

/** Words by which a text touches on each purpose. */
export const MENTIONS: Record<Purpose, RegExp> = {
  tests: /\b(?:tests?|specs?|pytest|unittest|jest|vitest|mocha|rspec|e2e)\b|测试/i,
  lint: /lint|\b(?:biome|ruff|clippy|vet|rubocop|flake8|prettier|gofmt|fmt|format(?:ting)?|diagnostics)\b|格式/i,
  build: /\b(?:buil[dt]s?|compil\w+|type[- ]?check\w*|check[-:]types|tsc|tsup|mypy|pyright)\b|diagnostics|编译|构建/i,
};

export const HOOKS = /\b(?:pre-?(?:commit|push)|(?:git|commit|push) hooks?|husky|lefthook|prek)\b/i;

const SUCCESS =
  /\b(?:pass(?:e[ds]|ing)?|ok|green|clean(?:ly)?|succe\w+|(?:no|0) (?:issues|errors|failures))\b|[✓✔✅]|通过|成功/i;
const FAULT = /\b(?:errors?|fail(?:s|ed|ures?)?|panic|fatal|cannot|undefined|exception)\b|[✖✗×❌]|\.\w+:\d+:\d*:? /i;
const NO_FAULT =
  /\b(?:0|no|zero|without) (?:\w+ )?(?:errors?|fail\w*)|\b(?:errors?|fail\w*):? 0\b|--[\w-]+|\S+\/\S+\s/gi;
const MAX_LINE = 400;
/** A longer line is prose, in which two words may have nothing to do with each other. */
const MAX_RESULT_LINE = 120;
const NEAR_WORDS = 5;

export function splitOutput(output: string): string[] {
  return stripVTControlCharacters(output)
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean);
}

/** The lines that look like a complaint. They prove no failure, but an output with none reports none. */
export function findFaultLines(lines: string[]): string[] {
  return lines.filter((whole) => {
    const line = whole.slice(0, MAX_LINE);
    return FAULT.test(line) && (/^\S+\.\w+:\d+:/.test(line) || FAULT.test(line.replaceAll(NO_FAULT, "")));
  });
}

/** Whether a text has a word of success close to a word for this purpose, in one line. */
export function reportsSuccess(text: string, purpose: Purpose): boolean {
  if (!MENTIONS[purpose].test(text)) return false;
  return text.split(/\n|\\n/).some((line) => {
    if (!MENTIONS[purpose].test(line) || !SUCCESS.test(line)) return false;
    if (line.length <= MAX_RESULT_LINE) return true;
    const words = line.split(/\s+/);
    const listNear = (at: number): string => words.slice(Math.max(0, at - NEAR_WORDS), at + NEAR_WORDS + 1).join(" ");
    return words.some((word, at) => MENTIONS[purpose].test(word) && SUCCESS.test(listNear(at)));
  });
}
