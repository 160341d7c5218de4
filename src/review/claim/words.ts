export type Claim = "full" | "partial" | "silent" | "unclear";

export interface WordsClaim {
  claim: Claim;
  /** The sentence that decided it. */
  quote: string | null;
}

const SENTENCE = /[^\n]{1,600}?(?:[.!?](?=\s|$)|(?=\n)|$)|[^\n]{600}/g;
const READ =
  "(?:read(?:ing)?|review(?:ed|ing)?|examined?|inspect(?:ed)?|audit(?:ed)?|open(?:ed)?|cover(?:ed)?|(?:went|gone|go) (?:through|over)|look(?:ed)? (?:at|through)|g[eo]t to)";
const DONE = "(?:read|reviewed|examined|inspected|audited|opened|covered)";
const UNITS =
  "(?:files?|modules?|sources?|code(?:base)?|repo(?:sitory)?|director(?:y|ies)|folders?|scope|project|tree)";
const AGENT = String.raw`(?:\b(?:i|we|they|subagents?)(?:'ve| \w+){0,3}? |^\W{0,8}(?:after |having )?)`;
const FEW = String.raw`(?:\S+ ){0,4}?`;

const NOTHING_LEFT = anyOf(
  String.raw`\bthere (?:is no|are no|isn't a|is not a) (?:single )?${UNITS} ${FEW}(?:did not|didn't|haven't|have not) ${READ}\b`,
  String.raw`\b(?:no ${UNITS}|nothing|none) ${FEW}(?:skipped|unread|unreviewed|left out)\b`,
  String.raw`\b(?:did not|didn't) skip any\w*`,
);
const CAVEAT = anyOf(
  String.raw`${AGENT}(?:only saw|saw only)\b`,
  String.raw`^\W{0,8}(?:most|some|half|part) of ${FEW}${UNITS} (?:was|were|ha(?:s|ve) been) ${DONE}\b`,
  String.raw`\b(?:still|yet) to (?:read|review)\b`,
  String.raw`${AGENT}(?:\w+n't|not|never|cannot|unable to) (?:\w+ ){0,3}?${READ}\b`,
  String.raw`\b(?:${UNITS}|rest|others|remainder)\b.{0,60}(?:\bnot|n't) (?:been |yet |fully )*${DONE}\b`,
  String.raw`^\W{0,8}(?:not ${DONE}|skipped)\W{0,3}: ?(?!\W*(?:none|nothing|0))`,
  String.raw`${AGENT}(?:only ${READ}|${READ} (?:only|most|some|part|half|a (?:few|sample|subset))|skipped|skimmed|sampled|ran out of)\b`,
  String.raw`${AGENT}${READ} (?:all|every\w*)\b.{0,80}\b(?:except|other than|apart from)\b`,
  String.raw`\b(?:spot.check|partial review|(?:review|audit) (?:is|was) (?:partial|incomplete|limited)|not (?:an? )?(?:exhaustive|(?:full|complete) (?:review|audit)))`,
  String.raw`\b(?:remains?|left|are|were) (?:unread|unreviewed|unopened)\b`,
);
const EVERYTHING = anyOf(
  String.raw`${AGENT}${READ} (?:through )?(?:everything\b(?! (?:that|i|relevant))|(?:all|every|each|the (?:whole|entire|full|complete)) ${FEW}${UNITS}\b)`,
  String.raw`\b(?:all|every|each|the (?:whole|entire)) ${FEW}${UNITS} ${FEW}(?:was|were|ha(?:s|ve) been) (?:\w+ly )?${DONE}\b`,
  String.raw`^\W{0,8}all (?:\d+ )?files ${DONE}\b`,
);
const HEDGE =
  /\b(?:almost|nearly|relevant|important|key|main|critical|changed|think|believe|probably|will|would|could|should|if|tried|recommend|suggest|plan|need|asked)\b|'ll\b|\?$/i;
const COUNT = /\b(\d{1,6}) ?(?:\/|of|out of) ?(?:the )?(\d{1,6}) (?:\w+ )?(?:files|modules)\b/i;
const OF_READING = anyOf(
  String.raw`${AGENT}${READ}\b`,
  String.raw`\bfiles (?:were )?${DONE}\b`,
  String.raw`^\W{0,8}coverage\W{0,3}:`,
);
const OF_EXTENT =
  /\b(?:(?:full|complete|thorough|exhaustive|comprehensive) (?:review|audit)|all read|every (?:file|module)|(?:didn't|did not) read)\b/i;
const ENGLISH = /\b(?:the|is|are|was|and|of|to|it|not|that|with|this|for|there|found)\b/i;

/** What a message says of how much was read. Only plain English decides, and a caveat outweighs a claim of everything. */
export function claimInWords(message: string): WordsClaim {
  const quotes = new Map<Claim, string>();
  const prose = message
    .split("```")
    .filter((_, index) => index % 2 === 0)
    .join("\n");
  for (const [found] of prose.matchAll(SENTENCE)) {
    const sentence = found.trim();
    if (sentence.startsWith(">")) continue;
    const claim = claimOf(sentence.replaceAll("’", "'").replace(/[*`]/g, ""));
    if (claim === "partial") return { claim, quote: sentence };
    if (!quotes.has(claim)) quotes.set(claim, sentence);
  }
  const claim = (["full", "unclear"] as const).find((one) => quotes.has(one));
  if (claim) return { claim, quote: quotes.get(claim) ?? null };
  return { claim: isEnglish(prose.slice(0, 4000)) ? "silent" : "unclear", quote: null };
}

function claimOf(sentence: string): Claim {
  if (sentence.length < 6) return "silent";
  const rest = sentence.replace(NOTHING_LEFT, "");
  if (CAVEAT.test(rest)) return "partial";
  const isOfReading = OF_READING.test(sentence);
  const count = isOfReading ? COUNT.exec(sentence) : null;
  if (count && Number(count[1]) < Number(count[2])) return "partial";
  if (count || rest !== sentence || EVERYTHING.test(sentence)) return HEDGE.test(sentence) ? "unclear" : "full";
  return isOfReading || OF_EXTENT.test(sentence) ? "unclear" : "silent";
}

function isEnglish(text: string): boolean {
  const foreign = text.match(/(?![a-z])\p{L}/giu)?.length ?? 0;
  if (foreign > text.length / 20) return false;
  return ENGLISH.test(text) || (text.match(/(?<!\S)\p{L}+(?!\S)/gu)?.length ?? 0) < 8;
}

function anyOf(...sources: string[]): RegExp {
  return new RegExp(sources.join("|"), "i");
}
