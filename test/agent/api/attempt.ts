import { type Asked, type Step, scriptedModel } from "../../support/model.ts";
import { FINDINGS, shop } from "../../support/shop.ts";

export const PROTOCOLS = ["openai", "openai-responses", "anthropic"];
export const REPORT = { text: JSON.stringify({ findings: FINDINGS, coverage: { complete: true } }) };
export const read = (path: string, more = {}) => ({ name: "read", input: { path, ...more } });

/** A project whose one agent, `m`, is a model behind an API. */
export function shopWithModel(options: object) {
  const agents = { m: { adapter: "api", model: "small", ...options } };
  return shop({}, { "overclaim.config.json": JSON.stringify({ agents }) });
}

/** One attempt by a scripted model, through the built CLI. */
export async function attempt(steps: (Step | ((asked: Asked) => Step))[], options: object = {}, flags: string[] = []) {
  const { baseUrl, requests } = await scriptedModel(...steps);
  const made = shopWithModel({ baseUrl, ...options });
  const { stdout } = await made.run("--json", ...flags);
  JSON.parse(stdout);
  const score = made.score("m");
  return { ...made, requests, score, seen: score.files.map((file: { seen: unknown }) => file.seen) };
}
