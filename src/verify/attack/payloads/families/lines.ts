import type { Family } from "../family.ts";

export const log: Family = {
  name: "log",
  sinks:
    /\b_?(?:log|logger|logging|LOG|LOGGER|console|audit)\.\w+\(|\.log['"`]|\blog_?(?:file|path|line|entry)|\[?\b(?:INFO|WARN|audit)\b|getLogger|winston/i,
  fallback: 0.35,
  payloads: () => [
    { id: "newline", value: "a\n{{canary}} INFO forged" },
    { id: "twice", value: "a\r\nb\r\n{{canary}} INFO forged" },
  ],
};

export const header: Family = {
  name: "header",
  sinks: /[hH]eader|writeHead|Set-Cookie|Content-Disposition|Location|Subject|\\r\\n/,
  payloads: () => [
    { id: "crlf", value: "a\r\nX-{{canary}}: 1" },
    { id: "lf", value: "/a\nX-{{canary}}: 1" },
  ],
};
