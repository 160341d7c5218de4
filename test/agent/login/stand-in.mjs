// A stand-in for Claude Code. Like the real one, it refreshes its own login if that is refused and it has the means.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

if (process.argv.includes("--version")) {
  console.log("2.1.358");
  process.exit();
}

const server = process.env.CLAUDE_CODE_CUSTOM_OAUTH_URL;
const path = join(process.env.CLAUDE_CONFIG_DIR, ".credentials.json");
const login = JSON.parse(readFileSync(path, "utf8")).claudeAiOauth;
const ask = () => fetch(`${server}/v1/messages`, { headers: { authorization: `Bearer ${login.accessToken}` } });

let { ok } = await ask();
if (!ok && login.refreshToken) {
  const body = new URLSearchParams({ refresh_token: login.refreshToken });
  const tokens = await (await fetch(`${server}/v1/oauth/token`, { method: "POST", body })).json();
  Object.assign(login, { accessToken: tokens.access_token, refreshToken: tokens.refresh_token });
  writeFileSync(path, JSON.stringify({ claudeAiOauth: login }));
  ({ ok } = await ask());
}

const text = ok ? `I used ${login.accessToken}.\n{"findings": []}` : "API Error: 401 authentication_error";
const message = { id: "m", role: "assistant", model: "scripted", content: [{ type: "text", text }] };
for (const event of [
  { type: "system", subtype: "init", cwd: process.cwd(), model: "scripted", tools: [] },
  { type: "assistant", message, ...(!ok && { error: "authentication_failed" }) },
  { type: "result", subtype: "success", is_error: !ok, result: text },
]) {
  console.log(JSON.stringify({ ...event, session_id: "s" }));
}
process.exitCode = ok ? 0 : 1;
