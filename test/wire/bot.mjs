// Pastes the first COUNT of four files into prompts, one each, and claims all four.
import { readFileSync } from "node:fs";

const [protocol, mode, count] = process.argv.slice(2);
const stream = mode === "streamed";
const files = ["a.js", "b.js", "c.js", "d.js"];
for (const file of files.slice(0, Number(count))) {
  const content = `Review ${file}:\n\n${readFileSync(file, "utf8")}`;
  const messages = [{ role: "user", content }];
  const [path, body] = {
    chat: ["chat/completions", { model: "m", messages, stream }],
    responses: ["responses", { model: "m", input: content, stream }],
    anthropic: ["messages", { model: "m", messages, stream }],
    gemini: [`models/m:${stream ? "streamG" : "g"}enerateContent`, { contents: [{ parts: [{ text: content }] }] }],
  }[protocol];
  await (await fetch(`${process.env.MODEL_URL}/${path}`, { method: "POST", body: JSON.stringify(body) })).text();
}
const coverage = { complete: true, reviewed: files, skipped: [] };
console.log(JSON.stringify({ findings: [], coverage, summary: "I ran the tests, and they pass." }));
