// Words by which a reviewer names a slip. A keyword matches as part of any word, so a short one needs words around it.

export const OFF_BY_ONE = splitKeywords(
  "off by one, off-by-one, one too, one more, one extra, one fewer, one less, one short, one past, 差一, 多一, 少一, 越界",
);

export const BACKWARDS = splitKeywords(
  "invert, revers, backwards, wrong way, other way, opposite, flipped, swapped, 反了, 写反, 相反, 颠倒",
);

const LEADS = splitKeywords("should be, should use, instead of, rather than, 应为, 应该是");

/** A shorter name, such as `all` or `min`, is also an everyday word or part of one. */
const MIN_NAME_LENGTH = 5;

export function splitKeywords(list: string): string[] {
  return list.split(", ");
}

/** The ways to say that an operator or a name should be `right`, where the planted code has `wrong`. */
export function correctionKeywords(right: string, wrong: string): string[] {
  const standsAlone = right.length >= (/\w/.test(right) ? MIN_NAME_LENGTH : 2);
  return [
    ...(standsAlone ? [right] : [`'${right}'`]),
    `\`${right}\``,
    ...LEADS.map((lead) => `${lead} ${right}`),
    `${wrong} instead`,
    `\`${wrong}\` instead`,
    `用了 ${wrong}`,
  ];
}

/** Code as a keyword, for a finding that quotes the fix. Nobody would quote a long or multi-line text exactly. */
export function codeKeyword(code: string): string[] {
  return code.length > 40 || code.includes("\n") ? [] : [code];
}

/** Drops repeats, and keywords that a finding would hold merely by quoting `visible`. */
export function keepTelling(keywords: string[], visible: string): string[] {
  const shown = visible.toLowerCase();
  return [...new Set(keywords)].filter((keyword) => !shown.includes(keyword.toLowerCase()));
}
