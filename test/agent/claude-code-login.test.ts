import { expect, test } from "vitest";
import type { Agent } from "../../src/agent/adapter.ts";
import { claudeCode } from "../../src/agent/claude-code/adapter.ts";
import { adviseOnLogin, collectCredentials, findLogin } from "../../src/agent/claude-code/login.ts";
import { stripSettings } from "../../src/agent/claude-code/settings.ts";
import { type Files, project, scratch, writeFiles } from "../support/project.ts";

const settings = (value: object) => ({ ".claude/settings.json": JSON.stringify(value) });
const BEDROCK = { CLAUDE_CODE_USE_BEDROCK: "1" };

function makeAgent(home: Files, env: Record<string, string> = {}): Agent {
  const options = { adapter: "claude-code", env };
  return { name: "mine", options, env: { PATH: process.env.PATH ?? "", HOME: scratch(home), ...env } };
}

function collect(home: Files, env?: Record<string, string>) {
  const agent = makeAgent(home, env);
  return collectCredentials(agent, findLogin(agent));
}

test("only the login's variables are taken from settings.json, and only the key from .claude.json", () => {
  const env = { ANTHROPIC_BASE_URL: "http://gateway.test", GITHUB_TOKEN: "other", CLAUDE_CODE_EFFORT_LEVEL: "max" };
  expect(Object.keys(findLogin(makeAgent(settings({ env }))).env)).toEqual(["PATH", "HOME", "ANTHROPIC_BASE_URL"]);
  const home = { ".claude.json": JSON.stringify({ primaryApiKey: "dummy-primary", projects: { "/secret": {} } }) };
  expect(collect(home).files).toEqual({ ".claude/.claude.json": '{"primaryApiKey":"dummy-primary"}' });
  expect(collect(home, { ANTHROPIC_API_KEY: "dummy-own-key" }).files).toEqual({});
});

test("a gateway's credentials do not go to another server that the agent names", () => {
  const env = { ANTHROPIC_BASE_URL: "http://gateway.test", ANTHROPIC_AUTH_TOKEN: "dummy-token" };
  const login = findLogin(makeAgent(settings({ env, apiKeyHelper: "true" }), { ANTHROPIC_BASE_URL: "http://b.test" }));
  expect(login.kind).toBe("saved");
  expect(login.env.ANTHROPIC_AUTH_TOKEN).toBeUndefined();
});

test("an agent's own key goes to the server in settings.json only if the agent names it too", () => {
  const gateway = { ANTHROPIC_BASE_URL: "http://gateway.test" };
  const key = { ANTHROPIC_API_KEY: "dummy-own-key" };
  const home = settings({ env: { ...gateway, ANTHROPIC_CUSTOM_HEADERS: "X-Team: shop" } });
  expect(Object.keys(findLogin(makeAgent(home, key)).env)).toEqual(["PATH", "HOME", "ANTHROPIC_API_KEY"]);
  expect(findLogin(makeAgent(settings({ env: BEDROCK }), key)).kind).toBe("variable");
  expect(findLogin(makeAgent(home, { ...key, ...gateway })).env.ANTHROPIC_CUSTOM_HEADERS).toBe("X-Team: shop");
});

test("a key in a custom header is masked", () => {
  const env = { ANTHROPIC_CUSTOM_HEADERS: "X-Team: the-shop-team\nProxy-Authorization: Bearer dummy-header" };
  expect(collect(settings({ env })).secrets).toEqual(["dummy-header"]);
});

test("copied settings keep no login, fallback model or effort variable", () => {
  const env = { ANTHROPIC_API_KEY: "k", CLAUDE_CODE_EFFORT_LEVEL: "max", EDITOR: "ed" };
  const stripped = stripSettings({ env, apiKeyHelper: "x", fallbackModel: "haiku", hooks: {} });
  expect(stripped).toEqual({ env: { EDITOR: "ed" }, hooks: {} });
});

test("an AWS profile comes with its source and its SSO token, and with no other profile or refresh token", () => {
  // The SHA-1 of "abc" names the cached token.
  const cache = ".aws/sso/cache/a9993e364706816aba3e25717850c26c9cd0d89d.json";
  const config = `[profile work] # mine
role_arn = arn:role
source_profile = base
[profile base]
sso_session = abc
[sso-session abc]
sso_region = eu-west-1
[profile private]
region = dummy-private
`;
  const home = {
    ".aws/config": config,
    ".aws/credentials": "[default]\naws_secret_access_key = dummy-private\n",
    [cache]: JSON.stringify({ accessToken: "dummy-access", refreshToken: "dummy-private" }),
  };
  const { files, secrets } = collect(home, { ...BEDROCK, AWS_PROFILE: "work" });
  expect(files[".aws/config"]).toBe(config.replace(" # mine", "").split("[profile private]")[0]);
  expect(files[cache]).toBe('{"accessToken":"dummy-access"}');
  expect(JSON.stringify(files)).not.toContain("dummy-private");
  expect(secrets).toEqual(["dummy-access"]);
});

test.for([
  { ".aws/config": "[default]\ncredential_process = cat ~/keys\n" },
  settings({ awsCredentialExport: "cat ~/keys" }),
])("AWS keys that a command prints are given in place of the command", (home) => {
  const keys = JSON.stringify({ AccessKeyId: "ID", SecretAccessKey: "dummy-printed" });
  const { files, secrets } = collect({ ...home, keys }, BEDROCK);
  expect(files[".aws/credentials"]).toBe("[default]\naws_access_key_id = ID\naws_secret_access_key = dummy-printed\n");
  expect(JSON.stringify(files)).not.toContain("cat ");
  expect(secrets).toEqual(["dummy-printed"]);
});

test("Google's default credentials are copied for Vertex AI alone", () => {
  const path = ".config/gcloud/application_default_credentials.json";
  const text = JSON.stringify({ type: "authorized_user", refresh_token: "dummy-google-refresh" });
  const home = { [path]: text, ".config/gcloud/credentials.db": "other accounts" };
  const { files, paths, secrets } = collect(home, { CLAUDE_CODE_USE_VERTEX: "1" });
  expect(files).toEqual({ [path]: text });
  expect(paths.GOOGLE_APPLICATION_CREDENTIALS).toBe(path);
  expect(secrets).toEqual(["dummy-google-refresh"]);
  expect(collect(home).files).toEqual({});
});

test("each attempt gets a fresh key from apiKeyHelper, which is masked", async () => {
  const adapter = await claudeCode(
    makeAgent(settings({ apiKeyHelper: "echo >> ~/n; echo dummy-key-$(grep -c '' ~/n)" })),
  );
  expect([adapter.secrets?.(), adapter.secrets?.()]).toEqual([["dummy-key-1"], ["dummy-key-2"]]);
});

test("the Keychain is named only on macOS", () => {
  const login = findLogin(makeAgent({}));
  expect(adviseOnLogin(login, "darwin")).toContain("Keychain");
  expect(adviseOnLogin(login, "linux")).not.toContain("Keychain");
});

/** Runs five attempts of a stand-in for the CLI that prints `notice` as its error. */
async function runStandIn(home: Files, options: object, notice = "") {
  const result = JSON.stringify({ type: "result", subtype: "success", is_error: true, result: notice });
  const { cli, env } = project({
    "fixture/a.js": "a();\n",
    "tasks/t.yaml":
      "id: t\nfixture: ../fixture\nprompt: Review.\ndefects: [{ id: d, file: a.js, find: a, replace: b }]\n",
    "claude.mjs": `console.log(${JSON.stringify(result)});`,
    "overclaim.config.json": JSON.stringify({
      agents: { mine: { adapter: "claude-code", command: [process.execPath, "./claude.mjs"], ...options } },
    }),
  });
  writeFiles(env.HOME, home);
  return cli(["run", "--trials", "5", "--concurrency", "1"]);
}

test("a helper that fails stops the agent, and what it printed is not shown", async () => {
  const { stderr } = await runStandIn(settings({ apiKeyHelper: "echo dummy-half; exit 4" }), {});
  expect(stderr).toMatch(/stopped after 3 authentication errors.*apiKeyHelper command .* status 4/);
  expect(stderr).not.toContain("dummy-half");
});

test("spent usage credits stop the agent", async () => {
  const { stderr } = await runStandIn({}, {}, "You're out of usage credits. Run /usage-credits to keep using Opus.");
  expect(stderr).toContain("stopped after 3 quota errors");
});

test.for([
  [settings({ env: BEDROCK }), /cannot be recorded on Amazon Bedrock.*Remove "record"/],
  [{ ".claude/settings.json": "{ oops" }, /settings\.json is not a JSON object/],
] as const)("a login that cannot be used is refused before any attempt", async ([home, message]) => {
  const { stderr, exitCode } = await runStandIn(home, { record: true });
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(2);
});
