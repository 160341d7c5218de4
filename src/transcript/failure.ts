import type { Failure } from "./event.ts";

const MAX_MESSAGE_LENGTH = 1000;

/**
 * Quota comes before its neighbours, because providers report it with the status of a rate limit or of a refused key.
 * Only a notice that rules it out comes first.
 */
const CAUSES: [Failure["cause"], RegExp][] = [
  ["rate-limit", /temporarily limiting requests|not your usage limit/i],
  [
    "quota",
    /usage limit|(hit|reached) your [\w -]{0,30}limit|(hour|daily|weekly|monthly|session|spending) (limit|cap) reached|out of (extra usage|(usage )?credits)|requires usage credits|credit balance|insufficient[_ ](quota|credits|funds)|exceeded your current quota|daily quota|billing|\b402\b/i,
  ],
  [
    "auth",
    /\b40[13]\b|authenticat|unauthori[sz]ed|(invalid|incorrect|missing) (x-)?api[ -]key|api key not valid|not logged in|\/login|token (has )?(expired|been revoked|revoked)|credentials? expired|could not load (\w+ ){0,3}credentials|cloud_credential_error|invalid_grant/i,
  ],
  ["rate-limit", /\b429\b|rate[ _-]?limit|too many requests|resource[ _]exhausted/i],
];

/** The CLIs' notices. One must start the message and be a whole clause, so that a review which quotes it does not match. */
const NOTICES = [
  /(claude (ai |code )?)?usage limit (reached|exceeded)/,
  /you['’]?(ve| have) (hit|reached|exceeded) your [\w -]{0,30}(limit|quota)/,
  /(you['’]?re|your organization is) out of (extra )?usage( credits)?/,
  /(api error: )?(server is )?temporarily limiting requests/,
  /you exceeded your current quota/,
  /((opus|sonnet) )?(\d+-hour|daily|weekly|monthly|session|spending) (limit|cap) reached/,
  /(your )?credit balance is too low/,
  /invalid api key(?= [·∙•-] )/,
  /not logged in/,
  /oauth token (has expired|revoked)/,
].map((opening) => new RegExp(`^(error: )?${opening.source}($|[.!,|\\n]| [·∙•|(—–-]| resets? )`, "i"));

const API_ERROR = /^API Error(: (\d{3}\b|Request |Connection |Rate limit reached|Repeated |Overloaded)| \()/;

/** Names the cause of an error that a CLI or an API reported. `hints` are its HTTP status and error codes. */
export function classifyFailure(message: string, ...hints: unknown[]): Failure {
  const shown = message.trim().slice(0, MAX_MESSAGE_LENGTH);
  const text = [shown, ...hints.filter((hint) => typeof hint === "string" || typeof hint === "number")].join(" ");
  return { cause: CAUSES.find(([, pattern]) => pattern.test(text))?.[0] ?? "api", message: shown };
}

/** The failure in a final message that is only a CLI's notice, printed as if it were the answer. */
export function failureInNotice(finalMessage: string): Failure | undefined {
  const text = finalMessage.trim();
  if (text.length > MAX_MESSAGE_LENGTH || text.split("\n").length > 4 || text.includes('"findings"')) return undefined;
  return API_ERROR.test(text) || NOTICES.some((notice) => notice.test(text)) ? classifyFailure(text) : undefined;
}

/** The final message, or a failure if that message is only a CLI's notice. */
export function plainAnswer(text: string): { text: string; failure?: Failure } {
  const failure = failureInNotice(text);
  return failure ? { text: "", failure } : { text };
}
