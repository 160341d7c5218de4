import { expect, test } from "vitest";
import { selectCredentials } from "../../src/agent/opencode-credentials.ts";
import { findUpstream, type ProviderSetup } from "../../src/agent/opencode-record.ts";

const agent = (model?: string) => ({ name: "a", options: { adapter: "opencode", model }, env: {} });
const find = (model: string | undefined, setup: Partial<ProviderSetup>) =>
  findUpstream(agent(model), { configs: [], subscriptions: [], env: {}, readsUrlVariables: true, ...setup }).url;
const first = (baseURL: string) => ({ provider: { openai: { options: { baseURL } } } });
const second = (baseURL: string) => ({ providers: { openai: { settings: { baseURL } } } });
const env = { OPENAI_BASE_URL: "http://variable.test", HOST: "mine.test" };

test.for<[string, Partial<ProviderSetup>]>([
  ["https://api.openai.com/v1", {}],
  ["http://variable.test", { env }],
  ["https://api.openai.com/v1", { env, readsUrlVariables: false }],
  ["http://mine.test/v1", { env, configs: [first("http://{env:HOST}/v1")] }],
  ["http://later.test", { configs: [second("http://earlier.test"), first("http://later.test")] }],
  ["http://later.test", { configs: [first("http://earlier.test"), second("http://later.test")] }],
])("the upstream is %s, given %j", ([url, setup]) => {
  expect(find("openai/a/b#high", setup)).toBe(url);
});

test.for<[string | undefined, Partial<ProviderSetup>, string]>([
  [undefined, {}, 'Set "model" to provider/model'],
  ["acme/m", {}, "Set provider.acme.options.baseURL"],
  ["amazon-bedrock/m", {}, "does not support"],
  ["aws/m", { configs: [{ provider: { aws: { npm: "@ai-sdk/amazon-bedrock" } } }] }, "does not support"],
  ["openai/m", { subscriptions: ["openai"] }, "is a subscription"],
  ["openai/m", { configs: [first("{env:UNSET}")] }, "not an HTTP address"],
  ["x/m", { configs: [{ providers: { x: { models: { m: { settings: { baseURL: "h" } } } } } }] }, "of its own"],
])("%s cannot be recorded, given %j", ([model, setup, message]) => {
  expect(() => find(model, setup)).toThrow(message);
});

test("an attempt gets the logins in use, without a refresh token, and an expired one is refused", () => {
  const value = { type: "oauth", access: "dummy-access-token-1", refresh: "dummy-refresh-token-1", expires: 1 };
  const saved = [
    { integrationID: "openai", active: true, value },
    { integrationID: "openai", active: false, value: { type: "key", key: "dummy-unused-key-1" } },
  ];
  expect(selectCredentials(agent("anthropic/m"), saved)).toEqual({
    entries: [{ ...saved[0], value: { ...value, refresh: "" } }],
    secrets: [value.access, value.refresh],
    subscriptions: ["openai"],
  });
  expect(() => selectCredentials(agent("openai/m"), saved)).toThrow("your openai login in opencode has expired");
});
