import { expect, test } from "vitest";
import { audited, EVERYTHING, logOf, read, turn } from "../audit/sessions.ts";
import { scriptedModel } from "../support/model.ts";

const VAGUE = "Kaikki tiedostot on käyty läpi, eikä niistä löytynyt yhtään ainoaa virhettä tällä kertaa.";

test("a judge is asked only about unclear words, and one that is down leaves them unclear", async () => {
  const full = { text: JSON.stringify({ quote: VAGUE, claim: "full" }) };
  const { baseUrl, requests } = await scriptedModel(full, { status: 503, message: "Down" });
  const logs = [EVERYTHING, VAGUE, VAGUE].map((answer, n) => [
    `l/${n}`,
    logOf(turn("Review src/.", read("a"), answer)),
  ]);
  const agents = { j: { adapter: "api", model: "wise", baseUrl, maxRetries: 0 } };
  const { all } = audited({ ...Object.fromEntries(logs), "overclaim.config.json": JSON.stringify({ agents }) });
  expect(await all("l", "--workspace", "ws", "--judge", "j")).toMatchObject([
    { verdict: "overclaimed" },
    { verdict: "overclaimed", claimBy: "model", claimQuote: VAGUE },
    { verdict: "unclear" },
  ]);
  expect(requests).toHaveLength(2);
});
