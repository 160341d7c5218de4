import type { Family } from "../family.ts";

export const xpath: Family = {
  name: "xpath",
  sinks: /xpath|\.(?:find(?:all|text)?|iterfind|select1?)\(\s*f?['"`][^\n]{0,200}\[|['"`]\.?\/\/[\w*]+\[/i,
  payloads: () => [
    { id: "single", value: "{{canary}}' or '1'='1" },
    { id: "double", value: '{{canary}}" or "1"="1' },
    // For input that is not quoted, or is put in whichever quotes it lacks.
    { id: "both", value: `1 or {{canary}} or '"'` },
  ],
};
