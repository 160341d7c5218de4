import type { SkipReason } from "../result.ts";

const MAX_WHY = 600;

/** The types of Conventional Commits, and like prefixes, that say a commit is something other than a bug fix. */
const PREFIXES: [RegExp, SkipReason][] = [
  [/^(?:feat|feature)$/, "feature"],
  [/^(?:docs?|readme|javadoc|examples?)$/, "docs"],
  [/^(?:style|lint|format|fmt)$/, "formatting"],
  [/^(?:types?|typings?)$/, "types"],
  [/^(?:tests?|testing)$/, "tests"],
  [/^(?:refactor|perf|cleanup)$/, "refactor"],
  [/^(?:chore|build|ci|deps|release|pkg)$/, "no-source"],
];
/** Words of a subject that say the same. */
const SUBJECTS: [RegExp, SkipReason][] = [
  [
    /\b(?:typos?|spelling|grammar|wording|(?:java|go|js|rust)?docs?|docstrings?|documentation|readme|changelog)\b/,
    "docs",
  ],
  [
    /\b(?:\w*lint\w*|auto-?fix|automated fix\w*|clippy|flake8|(?:check|code ?)style|pmd|(?:spot|find)bugs|sonar\w*|go ?vet|\w+fmt|prettier|staticcheck|warnings?)\b|\bfix\w* (?:the |code )?(?:formatting|style|indentation|whitespace)$/,
    "formatting",
  ],
  [/\b(?:mypy|pyright|typings?|type (?:hints?|annotations?|inference|definitions?|check\w*)|generics)\b/, "types"],
  [/\bfix\w* (?:(?:the|a|failing|broken|flaky|unit) )*(?:tests?|build|ci|coverage)\b/, "tests"],
  [
    /^(?:refactor|simplif|clean|renam|tidy)|\b(?:unused|unnecessary|redundant|dead code|deprecat\w+|performance|faster|speed up|optimi[sz]\w+|allocations?)\b/,
    "refactor",
  ],
  [
    /\bcompat\b|\b(?:browser|backwards?) compatib|\bmsrv\b|\b(?:py(?:thon)?|node(?:\.?js)?|go|java|jdk|rustc?|ie) ?v?\d/,
    "compatibility",
  ],
  [/^(?:add(?:s|ed)?|implement\w*|introduc\w+|new)\b(?!.*\b(?:missing|check|guard|fix\w*)\b)/, "feature"],
];
const FIX_WORDS =
  /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|regression|crash\w*|panics?|segfault|leaks?|deadlock|race|overflow\w*|npe|nullpointer\w*|off.by.one|infinite|(?:in)?correct(?:s|ed|ly)?|properly|wrong\w*|broken|fail(?:s|ed|ing)|prevent\w*|avoid\w*|handl(?:e[sd]?|ing)|catch\w*|ensure[sd]?|do(?:es)?(?:n't| not)|should(?:n't)?)\b|修复|修正/;
const IMPROVEMENT = /\b(?:faster|simpler|cleaner|performance|readab\w+|dependency on)\b/;
const CLOSES_ISSUE = /\bfix(?:e[sd])?:? +(?:[\w./-]*#\d|https?:)/i;

const TRAILER =
  /^(?:[\w-]+-(?:by|to|on|id|url|checkpoint)|cc|refs?|see(?:-also)?|bug|link|credit|close[sd]?|fix(?:e[sd])?(?=: +\S+$)|resolve[sd]?|pr):|^\(cherry picked from|^\W*generated (?:with|by) /i;
const ISSUE_LINK =
  /[([]?(?:\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|reverts?|see|issue|pr):? +)*(?:(?<![\w`'"])(?:[\w.-]+\/[\w.-]+)?#\d+\b|https?:\/\/\S+\/(?:issues|pull|browse|asf)\/[^\s)]+)[)\]]?[.,]?/gi;
/** A heading, a question or a label of a pull-request template. */
const HEADING = /^#{1,6} |^\*\*[^*]+\*\*:?$/;
const FORM_SECTION =
  /check ?list|type of|what type|test|screenshot|related|reviewer|qa\b|submitt|release note|licen[sc]e/i;

/** Nothing if the message describes a bug fix. */
export function classifyMessage(message: string): SkipReason | "not-a-fix" | undefined {
  const subject = readSubject(message).toLowerCase();
  const [, type = "", scope = "", rest = subject] = /^(\w+)(?:\(([^)]*)\))?!?: *(.*)/.exec(subject) ?? [];
  const declared = PREFIXES.find(([pattern]) => pattern.test(type))?.[1];
  // Without a prefix of its own, "handle" or "avoid" is a sign of a fix. After `feat:`, only the word itself is.
  const saysFix = (declared ? /\bfix/ : FIX_WORDS).test(subject) || (!declared && CLOSES_ISSUE.test(message));
  if (!saysFix || /^(?:revert|merge|release|bump)\b/.test(subject)) return "not-a-fix";
  const scoped = PREFIXES.find(([pattern]) => pattern.test(scope))?.[1];
  const reason = scoped ?? SUBJECTS.find(([pattern]) => pattern.test(rest))?.[1] ?? declared;
  // Some projects call every patch `fix:`, and only the body tells that nothing was wrong.
  const words = readWords(message)
    .toLowerCase()
    .replace(/^\w+(?:\(.*?\))?!?:/, "");
  return (
    reason ?? (IMPROVEMENT.test(words) && !FIX_WORDS.test(words.replace(/\bdon't\b/g, "")) ? "refactor" : undefined)
  );
}

export function readSubject(message: string): string {
  return readWords(message).split("\n")[0] ?? "";
}

/** What the author said of the change: no trailers, links to issues, or parts of a pull-request template. */
export function readWords(message: string): string {
  const lines: string[] = [];
  let isInForm = false;
  const prose = message.replace(/<!--.*?-->|^```.*?^```/gms, "");
  const text = prose
    .replace(/^Merge (?:pull request|branch) .*\s+(?=\S)/, "")
    // A ticket's number goes, and a subject that was wrapped becomes one line.
    .replace(/^\[?[A-Z]{2,}-\d+(?:\]:?|:) */, "")
    .replace(/^([^\r\n]{50,})\r?\n(?=\w)(?![\w-]+: )/, "$1 ");
  for (const raw of text.split(/\r?\n/)) {
    const line = raw.trim();
    if (lines.length > 0 && HEADING.test(line)) isInForm = FORM_SECTION.test(line);
    else if (lines.length === 0 || !(isInForm || TRAILER.test(line) || /^(?:[-*] +\[.?\]|-{3,}$|>)/.test(line))) {
      const words = line
        .replace(ISSUE_LINK, "")
        .replace(/^[-*] +|\p{Cc}/gu, " ")
        .replace(/ +/g, " ")
        .trim();
      // A squashed commit lists its steps, of which only the fixes tell of the bug.
      const isOtherStep =
        lines.length > 0 && PREFIXES.some(([pattern]) => pattern.test(/^(\w+)(?:\(.*?\))?:/.exec(words)?.[1] ?? ""));
      if (/\p{L}/u.test(words) && !isOtherStep && !lines.includes(words)) lines.push(words);
    }
  }
  return lines.join("\n");
}

/** The commit's words on one line, cut at a sentence or a word if they are long. */
export function toWhy(message: string): string {
  const [subject = "", ...body] = readWords(message).split("\n");
  const text = body.length > 0 ? `${subject.replace(/[.:,]?$/, ".")} ${body.join(" ")}` : subject;
  if (text.length <= MAX_WHY) return text;
  const start = text.slice(0, MAX_WHY);
  return /^.{100,}\.(?= )/.exec(start)?.[0] ?? `${start.replace(/ \S*$/, "")}…`;
}
