import { expect, onTestFinished, test, vi } from "vitest";
import { openRecorder } from "../../src/run/local/recorder.ts";
import { send, startUpstream } from "../support/upstream.ts";
import { toEventStream } from "../support/wire.ts";

/** Sends one request to a server that gives this reply. Returns the log, and the secrets that were learnt. */
async function record(headers: Record<string, string>, status: number, reply: string) {
  const upstream = await startUpstream((response) => response.writeHead(status).end(reply));
  const stored = { log: "", secrets: [] as string[] };
  const write = (text: string) => {
    stored.log += text;
  };
  const recorder = openRecorder({ env: {}, secrets: stored.secrets, isInTask: () => false, write });
  onTestFinished(recorder.close);
  await send(`${await recorder.record(upstream.url)}/chat/completions`, { headers }, '{"messages":[]}');
  await vi.waitFor(() => expect(stored.log).toContain('"time"'), 5000);
  return stored;
}

const error = { error: { message: "Unknown pass hush-gateway." } };

test.each([
  [403, JSON.stringify(error)],
  [502, error.error.message],
  [200, JSON.stringify(error)],
  [200, toEventStream([error])],
])("an error that echoes a header of any name is masked (%i, %#)", async (status, reply) => {
  expect((await record({ "x-gateway": "hush-gateway" }, status, reply)).log).toContain("Unknown pass [secret].");
});

test("a key that the agent never set is no secret", async () => {
  const { secrets } = await record({ authorization: "Bearer undefined", "x-api-key": "hush-header" }, 200, "{}");
  expect(secrets).toContain("hush-header");
  expect(secrets).not.toContain("undefined");
});
