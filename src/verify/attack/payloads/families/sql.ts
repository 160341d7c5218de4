import { type Family, reaches, when } from "../family.ts";

export const sql: Family = {
  name: "sql",
  sinks:
    /\b(?:SELECT|INSERT|UPDATE|DELETE|WHERE|ORDER BY|LIKE)\b|\b(?:select .{1,200} from|insert into|delete from|order by) |\.(?:execute\w*|query|prepare)\(/,
  fallback: 0.8,
  payloads: ({ source }, slot) => [
    // It takes effect whether it lands unquoted, in single quotes or in double quotes.
    { id: "quotes", value: `1 OR 1=1 /*{{canary}}' OR 1=1 /*" OR 1=1 --*/` },
    // For code that escapes only the first quote.
    ...when(/replace|sub\(/.test(source), { id: "second", value: "a'b' OR 1=1 /*{{canary}}*/ OR 'a'='a" }),
    // With no quote, space or comment, for a column's name and for filters that strip those.
    { id: "identifier", value: "(SELECT(1){{canary}})" },
    { id: "literal", value: "{{canary}}'||'a'||'" },
    ...when(reaches(slot, /`.*`|"\$?\{/), { id: "name", value: '{{canary}}`,(SELECT 1),`a",(SELECT 1),"a' }),
  ],
};
