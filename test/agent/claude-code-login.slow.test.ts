import { readFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import glob from "fast-glob";
import { beforeAll, expect, type TestContext, test } from "vitest";
import { bin, type Files, writeFiles } from "../support/project.ts";
import { anthropic } from "../support/real-cli/anthropic.ts";
import { claudeCode } from "../support/real-cli/claude-code.ts";
import { MODEL_URL, runOffline } from "../support/real-cli/namespace.ts";
import { ATTEMPT, installAhead, realAgent, realProject } from "../support/real-cli/rig.ts";
import { jsonReply, type Reply } from "../support/real-cli/script.ts";

beforeAll(() => installAhead(claudeCode));

const SECRET = "dummy-secret-of-the-login";
const settings = (value: object) => ({ ".claude/settings.json": JSON.stringify(value) });
const ADC = ".config/gcloud/application_default_credentials.json";
const BEDROCK = { CLAUDE_CODE_USE_BEDROCK: "1", ANTHROPIC_BEDROCK_BASE_URL: MODEL_URL, AWS_REGION: "us-east-1" };
const VERTEX = {
  CLAUDE_CODE_USE_VERTEX: "1",
  ANTHROPIC_VERTEX_BASE_URL: `${MODEL_URL}/v1`,
  ANTHROPIC_VERTEX_PROJECT_ID: "shop",
  GOOGLE_CLOUD_PROJECT: "shop",
  CLOUD_ML_REGION: "us-east5",
};

/** Runs the real CLI with a login in the user's HOME. The model's answer repeats SECRET, which must then be masked. */
async function logIn(context: TestContext, home: Files, env: object, options: object = {}, refusal?: Reply) {
  const { ANTHROPIC_API_KEY: _, ANTHROPIC_BASE_URL: __, ...quiet } = (await realAgent(context, claudeCode)).env;
  const noMetadata = { AWS_EC2_METADATA_DISABLED: "true", METADATA_SERVER_DETECTION: "none" };
  const made = await realProject(context, claudeCode, { env: { ...quiet, ...noMetadata, ...env }, ...options });
  writeFiles(made.env.HOME, home);
  const asked: IncomingHttpHeaders[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const path = request.url?.split("?")[0] ?? "";
    let reply = anthropic.fail(404, "Not found");
    if (/\/messages$|\/invoke/.test(path)) {
      asked.push(request.headers);
      const turn = anthropic.read("/v1/messages", body);
      if (turn) reply = refusal ?? anthropic.answer(turn, JSON.stringify({ findings: [], summary: SECRET }), []);
    }
    response.writeHead(reply.status, { "content-type": reply.type }).end(reply.body);
  });
  const ended = await runOffline(server, [process.execPath, bin, "run"], { cwd: made.dir, env: made.env });
  const stored = glob.sync("out/**", { cwd: made.dir }).map(made.read).join();
  for (const [path, content] of Object.entries(home)) {
    expect(readFileSync(join(made.env.HOME, path), "utf8")).toBe(content);
  }
  expect(stored).not.toContain(SECRET);
  return { ...ended, asked, stored, attempt: made.json(`${ATTEMPT}/attempt.json`) };
}

test.for([{}, { record: true, userConfig: true }])(
  "a gateway in settings.json is used, with %j",
  async (options, context) => {
    const home = settings({ env: { ANTHROPIC_BASE_URL: MODEL_URL, ANTHROPIC_AUTH_TOKEN: SECRET } });
    const { asked, exitCode, stdout, stored } = await logIn(context, home, {}, options);
    expect(exitCode, stdout).toBe(0);
    expect(asked[0]?.authorization).toBe(`Bearer ${SECRET}`);
    expect(stored).toMatch("record" in options ? /"format": ?"wire"/ : /"format": ?"claude-stream"/);
    expect(stored).not.toContain("could have written");
  },
);

test.for([
  ["primaryApiKey", { ".claude.json": JSON.stringify({ primaryApiKey: SECRET }) }],
  ["apiKeyHelper", { ...settings({ apiKeyHelper: "cat ~/vault" }), vault: `${SECRET}\n` }],
] as const)("the key of %s is used", async ([, home], context) => {
  const { asked, exitCode, stdout, stored } = await logIn(context, home, { ANTHROPIC_BASE_URL: MODEL_URL });
  expect(exitCode, stdout).toBe(0);
  expect(asked[0]?.["x-api-key"]).toBe(SECRET);
  expect(stored).toContain("[secret]");
});

// The CLI asks only Google for a token, so its objection to this address is what shows that it read the file.
test("Vertex's default credentials reach the CLI", async (context) => {
  const account = {
    type: "external_account",
    audience: "//iam.example/projects/1/locations/global/workloadIdentityPools/p/providers/p",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: `${MODEL_URL}/token`,
    client_id: "dummy",
    client_secret: SECRET,
    credential_source: { url: `${MODEL_URL}/subject` },
  };
  const { attempt } = await logIn(context, { [ADC]: JSON.stringify(account) }, VERTEX);
  expect(attempt.failure).toEqual({ cause: "auth", message: expect.stringContaining("token_url must be") });
});

test("an AWS profile signs Bedrock's requests, and its refusal is a failed login", async (context) => {
  const home = {
    ...settings({ env: { ...BEDROCK, AWS_PROFILE: "work" } }),
    ".aws/credentials": `[work]\naws_access_key_id = DUMMYWORKID\naws_secret_access_key = ${SECRET}\n`,
  };
  const refusal = jsonReply(403, { message: `The security token is invalid: ${SECRET}` });
  const { asked, attempt } = await logIn(context, home, {}, {}, refusal);
  expect(asked[0]?.authorization).toMatch(/^AWS4-HMAC-SHA256 Credential=DUMMYWORKID\//);
  expect(attempt.failure).toEqual({ cause: "auth", message: expect.stringContaining("aws sso login --profile work") });
});

test.for([
  ["aws sso login", BEDROCK],
  ["gcloud auth", VERTEX],
] as const)("with no cloud credentials, the advice is %s", async ([advice, env], context) => {
  const { attempt } = await logIn(context, {}, env);
  expect(attempt.failure).toEqual({ cause: "auth", message: expect.stringContaining(advice) });
});
