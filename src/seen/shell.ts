/** One program of a pipeline. */
export interface Stage {
  words: string[];
  /** Its output goes to a file. */
  redirected: boolean;
}

const TOKEN =
  /(?<skip>[ \t\r]+|\\\n|#[^\n]*|\d?>&[\d-]|2>>? *[^\s;|&)]*)|(?<operator>&&|\|\||\|&?|&?>>?|1>>?|[;&\n()<])|'(?<single>[^']*)'?|"(?<double>(?:[^"\\]|\\.)*)"?|\\(?<escaped>.?)|(?<bare>[^\s'"\\;&|()<>]+)/gs;

/**
 * Splits a command line into pipelines, with "(" and ")" for subshells. It only has to find likely operands: what it
 * does not understand makes a call open, and then the text decides alone.
 */
export function pipelinesOf(command: string): (Stage[] | "(" | ")")[] {
  const pipelines: (Stage[] | "(" | ")")[] = [];
  let stage: Stage = { words: [], redirected: false };
  let stages = [stage];
  let word: string | undefined;
  let isTarget = false;
  for (const { groups = {} } of `${command}\n`.matchAll(TOKEN)) {
    const { skip, operator, single, double, escaped, bare } = groups;
    if (skip === undefined && operator === undefined) {
      word = (word ?? "") + (single ?? double?.replace(/\\(["\\$])/g, "$1") ?? escaped ?? bare);
      continue;
    }
    if (word !== undefined) {
      if (!isTarget) stage.words.push(word);
      else if (!/^\/dev\/(?:std|tty)/.test(word)) stage.redirected = true;
      [word, isTarget] = [undefined, false];
    }
    if (operator === undefined || operator === "<") continue;
    if (operator.endsWith(">")) {
      isTarget = true;
      continue;
    }
    stage = { words: [], redirected: false };
    if (operator === "|" || operator === "|&") stages.push(stage);
    else {
      pipelines.push(stages);
      stages = [stage];
      if (operator === "(" || operator === ")") pipelines.push(operator);
    }
  }
  if (word !== undefined) pipelines.push([{ words: [word], redirected: false }]);
  return pipelines;
}
