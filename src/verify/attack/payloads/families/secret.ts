import type { Family } from "../family.ts";

const READS = /(?:environ(?:\.get)?|getenv|process\.env)[.[(]['"]?(\w+)/g;

export const secret: Family = {
  name: "secret",
  sinks: /environ|getenv|process\.env/,
  payloads({ source }) {
    const named = [...source.matchAll(READS)].map((match) => match[1] ?? "");
    const names = ["APP_SECRET_KEY", ...named.filter((name) => /secret|key|token|pass/i.test(name))];
    const env = Object.fromEntries(names.map((name) => [name, "secret-{{canary}}"]));
    return [{ id: "environment", value: "ada", env }];
  },
};
