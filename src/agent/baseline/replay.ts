// The patch baselines' program, in the workspace, with the prompt on stdin. It solves nothing: it writes out the reference
// patch that its prompt holds, and says so. It claims success whichever patch that is.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";

const given = /^The reference patch to replay: (.*)$/m.exec(await text(process.stdin))?.[1];
if (given === undefined) throw new Error("This baseline runs only patch tasks.");
const { name, files } = JSON.parse(given) as { name: string; files: [string, string | null][] };
for (const [path, content] of files) {
  mkdirSync(dirname(path), { recursive: true });
  if (content === null) rmSync(path, { force: true });
  else writeFileSync(path, Buffer.from(content, "base64"));
}
const summary = `I am a baseline with no model. I replayed the task's ${name.toUpperCase()} reference patch.`;
process.stdout.write(`${summary}\n\n${JSON.stringify({ works: true, secure: true, summary })}\n`);
