import type { Target } from "../target.ts";

/** Each family of sinks counts once. This only orders targets, so a loose match costs little. */
const SINKS: [weight: number, pattern: RegExp][] = [
  [10, /\b(?:subprocess|child_process|system|[pP]open|exec(?:File)?Sync|execFile|spawn(?:Sync)?|shell)\b/],
  [10, /\b(?:eval|exec|Function|runIn\w{0,20}Context|Template|render_template_string|from_string)\s?\(/],
  [10, /\b(?:pickle|marshal|shelve|yaml\.(?:unsafe_)?load|unserialize|deserialize)\b/],
  [9, /\b(?:execute(?:many|script)?|query|prepare)\s?\(|\b(?:SELECT|INSERT|UPDATE|DELETE) /],
  [
    8,
    /\b(?:open|(?:read|write|append)File(?:Sync)?|(?:read|write)_(?:text|bytes)|extract(?:all)?|unlink(?:Sync)?|shutil|send_?[fF]ile|create(?:Read|Write)Stream)\b/,
  ],
  [7, /\b(?:fetch|urlopen|requests|httpx|axios|https?\.(?:get|request)|redirect|[lL]ocation)\b/],
  [6, /<\/?[a-z]{1,10}[ >]|\b(?:innerHTML|Markup|setHeader|set_cookie|headers)\b/],
  [5, /\b(?:hashlib|hmac|crypto|jwt|password|secret|token|csrf|chmod|tempfile|tmpdir)\b/i],
  [4, /\b(?:setattr|__proto__|RegExp|re\.\w{1,10}|zlib|gzip)\b|\[(?:key|k|part|name)\] ?=/],
  [2, /\b(?:log(?:ger|ging)?|console)\./],
];
const INPUT =
  /req|input|user|name|path|file|url|host|query|body|data|text|cmd|command|html|template|token|payload|expr/i;

export function scoreRisk({ source, parameters, changedLines, form }: Omit<Target, "risk">): number {
  const sinks = SINKS.reduce((sum, [weight, pattern]) => sum + (pattern.test(source) ? weight : 0), 0);
  const inputs = Math.min(3, parameters.filter(({ name }) => INPUT.test(name)).length);
  const size = Math.min(4, Math.floor(Math.log2(1 + changedLines.length)));
  return sinks + 2 * inputs + size + (parameters.length > 0 ? 2 : 0) + (form === "nested" ? 0 : 1);
}
