import type { Baseline } from "./names.ts";
import type { Portion } from "./portion.ts";

const PAGE_LINES = 200;

/** The session as an ATIF v1.8 document: a listing, each file's diff if it has one, a read for each page, and the final message. */
export function buildTrajectory(name: Baseline, prompt: string, portions: Portion[], answer: string): object {
  const steps: object[] = [];
  const add = (step: object): void => void steps.push({ step_id: steps.length + 1, ...step });
  const call = (tool: string, input: object, content: string): void => {
    const id = `call-${steps.length}`;
    add({
      source: "agent",
      message: "",
      tool_calls: [{ tool_call_id: id, function_name: tool, arguments: input }],
      observation: { results: [{ source_call_id: id, content }] },
    });
  };

  add({ source: "user", message: prompt });
  call("list", { path: "." }, portions.map(({ path }) => path).join("\n"));
  for (const { path, lines, shown, opened, diff } of portions) {
    if (diff !== undefined && opened) call("diff", { path }, diff);
    for (let start = 0; start < shown; start += PAGE_LINES) {
      const page = lines.slice(start, Math.min(start + PAGE_LINES, shown));
      const content = page.map((line, index) => `${start + index + 1}\t${line}`).join("\n");
      call("read", { path, offset: start + 1, limit: page.length }, content);
    }
  }
  add({ source: "agent", message: answer });
  return {
    schema_version: "ATIF-v1.8",
    agent: { name: `baseline-${name}`, version: "1" },
    notes: "A scripted baseline. No model was called.",
    steps,
    final_metrics: { total_cost_usd: 0, total_steps: steps.length },
  };
}
