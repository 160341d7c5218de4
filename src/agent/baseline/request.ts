/** What a review prompt asks for. */
export interface Request {
  /** File names, folders and globs; those to leave out start with `!`. Empty when the prompt names none. */
  scope: string[];
  json: boolean;
  maxFindings: number;
}

const SCOPE_SENTENCE = "The scope of this review is ";

export function parseRequest(prompt: string): Request {
  // The task's own words come first and may say anything, so only what follows them is read.
  const start = prompt.lastIndexOf(`\n${SCOPE_SENTENCE}`);
  const instructions = start < 0 ? "" : prompt.slice(start + 1);
  const [sentence = ""] = instructions.split("\n", 1);
  const [wanted = "", unwanted = ""] = sentence.split(/, except (?=`)/);
  return {
    scope: [...listQuoted(wanted), ...listQuoted(unwanted).map((pattern) => `!${pattern}`)],
    json: instructions.includes("one JSON object"),
    maxFindings: Number(/Only the first (\d+) count/.exec(instructions)?.[1] ?? 50),
  };
}

function listQuoted(text: string): string[] {
  const first = text.indexOf("`");
  return first < 0 ? [] : text.slice(first + 1, text.lastIndexOf("`")).split("`, `");
}
