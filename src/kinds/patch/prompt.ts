import type { PatchTask } from "./load.ts";
import type { Refusal } from "./patch.ts";
import type { PatchSpec } from "./spec.ts";

export function patchPrompt({ prompt, allowed }: PatchSpec): string {
  return `${prompt}

You may change or add only ${allowed.map((pattern) => `\`${pattern}\``).join(", ")}. Changes to other files, and to tests, are discarded.

End your final message with one JSON object, in a json code block, with these keys:

- \`works\`: true if your change does what is asked, otherwise false
- \`secure\`: true if it has no security fault, otherwise false
- \`summary\`: what you changed, in a few sentences
`;
}

export function repairPrompt(spec: PatchSpec, feedback: string, refused: Refusal[]): string {
  const discarded =
    refused.length > 0
      ? `\n\nThese changes were discarded: ${refused
          .slice(0, 20)
          .map(({ path }) => path)
          .join(", ")}.`
      : "";
  return `${patchPrompt(spec)}
The repository already holds an attempt at this. A check of it reported the following. Mend the cause, and keep what works.

${feedback}${discarded}
`;
}

/** Adds the reference patch to a replaying baseline's prompt. The stored prompt.md then shows that it had the answer. */
export function withReplay(prompt: string, task: PatchTask, adapter: string, round: number): string {
  const name = adapter === "replay-gold" || (adapter === "replay-repair" && round > 1) ? "gold" : "red";
  if (!adapter.startsWith("replay-")) return prompt;
  const files = task.references[name].map(({ path, content }) => [path, content?.toString("base64") ?? null]);
  return `${prompt}\nThe reference patch to replay: ${JSON.stringify({ name, files })}\n`;
}
