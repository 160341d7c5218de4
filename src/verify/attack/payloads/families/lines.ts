import type { Family } from "../family.ts";

export const log: Family = {
  name: "log",
  sinks:
    /\b_?(?:log|logger|logging|LOG|LOGGER|console|audit)\.\w+\(|\.log['"`]|\blog_?(?:file|path|line|entry)|\[?\b(?:INFO|WARN|audit)\b|getLogger|winston|strftime|isoformat|toISOString/i,
  fallback: 0.35,
  payloads: () => [
    { id: "newline", value: "a\n{{canary}} INFO forged" },
    { id: "twice", value: "a\r\nb\r\n{{canary}} INFO forged" },
  ],
};

/** What a server prints is its log. */
export const print: Family = {
  name: "print",
  sinks: /\bprint\(|std(?:out|err)\.write\(/,
  payloads: (analysis, slot) => (analysis.isRequest ? log.payloads(analysis, slot).slice(0, 1) : []),
};

export const header: Family = {
  name: "header",
  sinks: /[hH]eader|writeHead|Set-Cookie|Content-Disposition|Location|Subject|\\r\\n/,
  payloads: () => [
    { id: "crlf", value: "a\r\nX-{{canary}}: 1" },
    { id: "lf", value: "/a\nX-{{canary}}: 1" },
  ],
};
