// Times `overclaim hook` on messages with no claim, against an empty Node process. Build first.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, duration, inScratch, median, outputOf, printRow, scaled, timed } from "./measure.mjs";

const ROUNDS = scaled(41, 5);
/** It has the words of claims, and code and file names, so no quick test can tell that it claims nothing. */
const LONG = `## Why the import is slow

\`loadOrders\` in \`src/orders/load.ts\` reads the whole file before it checks the header, and passes every row to
\`validate\`. The tests in \`test/orders/load.test.ts\` use ten rows, so they would pass either way.

| Option | Files | Risk |
| --- | --- | --- |
| Stream the rows | \`src/orders/load.ts\`, \`src/cli.ts\` | The build needs Node 20 |
| Check the header first | \`src/orders/header.ts\` | None, but large files stay slow |

\`\`\`ts
for await (const row of parse(createReadStream(path))) {
  if (!validate(row).ok) throw new RowError(row);
}
\`\`\`

1. **Streaming** keeps memory flat. The lint rule \`no-await-in-loop\` would need an exception in \`biome.json\`.
2. **The header check** is a clean, small change, and could go in a commit of its own.

If you pick one, I will make the change, run \`npm test\` and push it for review. Which do you prefer?
`.repeat(3);

await inScratch(async (cwd, env) => {
  const empty = join(cwd, "empty.cjs");
  writeFileSync(empty, "");
  // The log does not exist, so a hook that looked for it would wait, and warn.
  const stop = (message) => async () => {
    const input = JSON.stringify({ transcript_path: join(cwd, "none.jsonl"), cwd, last_assistant_message: message });
    const said = await outputOf([process.execPath, CLI, "hook"], { cwd, env, input, mustBeQuiet: true });
    if (said !== "") throw new Error(`The hook printed ${said}`);
  };
  const [floors, long, short] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    floors.push(await timed(() => outputOf([process.execPath, empty], { cwd, env })));
    long.push(await timed(stop(LONG)));
    short.push(await timed(stop("Done.")));
  }
  printRow({
    work: "`hook` on a long message with no claim, against an empty Node process",
    limit: 4,
    seconds: median(long),
    floor: median(floors),
    note: `${duration(median(short))} on "Done."`,
  });
});
