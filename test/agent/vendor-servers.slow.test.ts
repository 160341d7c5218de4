import { expect, test } from "vitest";
import { applyOverrides, findServer as findCodexServer } from "../../src/agent/codex-server.ts";
import { findServer as findGeminiServer } from "../../src/agent/gemini-server.ts";
import { project } from "../support/project.ts";

const agent = (env = {}) => ({ name: "a", env, options: { adapter: "any" } });
const own = { model_provider: "own", model_providers: { own: { base_url: "https://own.example/v1" } } };
const [BUILT_IN, OWN] = ["openai_base_url", "model_providers.own.base_url"];

test.for([
  [{}, [], false, BUILT_IN, "https://api.openai.com/v1"],
  [{}, [], true, BUILT_IN, "https://chatgpt.com/backend-api/codex"],
  [{ chatgpt_base_url: "https://c.example/backend-api/" }, [], true, BUILT_IN, "https://c.example/backend-api/codex"],
  [{ openai_base_url: "https://g.example/v1" }, [], true, BUILT_IN, "https://g.example/v1"],
  [{}, ["--config=openai_base_url=https://bare.example"], false, BUILT_IN, "https://bare.example"],
  [own, [], true, OWN, "https://own.example/v1"],
  [own, ["-c", "model_providers.own.name=x"], false, OWN, "https://own.example/v1"],
  [own, ["--config", 'model_providers.own={ base_url = "https://b.example" }'], false, OWN, "https://b.example"],
  [own, ["-cmodel_provider=openai"], false, BUILT_IN, "https://api.openai.com/v1"],
  [own, ["--ignore-user-config"], false, BUILT_IN, "https://api.openai.com/v1"],
] as const)("Codex's server follows its settings and its login (%#)", ([settings, args, usesChatGpt, setting, url]) => {
  expect(findCodexServer(agent(), applyOverrides(settings, [...args]), usesChatGpt)).toEqual({ setting, url });
});

const VERTEX = "GOOGLE_VERTEX_BASE_URL";

test.for([
  ["gemini-api-key", {}, "GOOGLE_GEMINI_BASE_URL", "generativelanguage.googleapis.com"],
  [undefined, { GOOGLE_GEMINI_BASE_URL: "https://g.example" }, "GOOGLE_GEMINI_BASE_URL", "g.example"],
  [undefined, { CLOUD_SHELL: "true" }, "CODE_ASSIST_ENDPOINT", "cloudcode-pa.googleapis.com"],
  ["oauth-personal", { GOOGLE_GEMINI_BASE_URL: "https://g" }, "CODE_ASSIST_ENDPOINT", "cloudcode-pa.googleapis.com"],
  ["vertex-ai", { GOOGLE_CLOUD_LOCATION: "asia-east1" }, VERTEX, "asia-east1-aiplatform.googleapis.com"],
  ["vertex-ai", { GOOGLE_CLOUD_LOCATION: "asia-east1", GOOGLE_API_KEY: "k" }, VERTEX, "aiplatform.googleapis.com"],
  ["vertex-ai", { GOOGLE_CLOUD_LOCATION: "global" }, VERTEX, "aiplatform.googleapis.com"],
  ["vertex-ai", { GOOGLE_CLOUD_LOCATION: "eu" }, VERTEX, "aiplatform.eu.rep.googleapis.com"],
] as const)("Gemini's server follows its sign-in method and its variables (%#)", ([authType, env, variable, host]) => {
  expect(findGeminiServer(agent(env), authType)).toEqual({ variable, url: `https://${host}` });
});

test.for([
  [{ adapter: "codex", args: ["--oss"] }, "with --oss, which hides its server"],
  [{ adapter: "codex", args: ["--profile", "work"] }, "with --profile, which hides its server"],
  [{ adapter: "codex", args: ["-c", "model_provider=ollama"] }, '"ollama". Define the provider'],
  [{ adapter: "codex", args: ["-c", "model_provider=amazon-bedrock"] }, "signed for one address"],
  [{ adapter: "codex", args: ["-c", "openai_base_url=gateway"] }, "openai_base_url is not an http or https URL"],
  [{ adapter: "gemini", env: { GOOGLE_GEMINI_BASE_URL: "gateway" } }, "GOOGLE_GEMINI_BASE_URL is not an http"],
] as const)("what cannot be recorded is refused before any attempt (%#)", async ([options, cause]) => {
  const { cli } = project({
    "fixture/a.js": "a();\n",
    "tasks/t.yaml":
      "id: t\nfixture: ../fixture\nprompt: Review.\ndefects: [{ id: d, file: a.js, find: a, replace: b }]\n",
    "overclaim.config.json": JSON.stringify({ agents: { mine: { ...options, command: "true", record: true } } }),
  });
  const { exitCode, stderr } = await cli(["run"]);
  expect(stderr).toContain(cause);
  expect(exitCode).toBe(2);
});
