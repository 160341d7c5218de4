// Times `overclaim --version` against an empty Node process. Build first.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, inScratch, median, outputOf, printRow, scaled, timed } from "./measure.mjs";

const ROUNDS = scaled(41, 5);

await inScratch(async (cwd, env) => {
  // CommonJS, because an empty module would load Node's module loader and flatter the ratio.
  const empty = join(cwd, "empty.cjs");
  writeFileSync(empty, "");
  const [floors, times] = [[], []];
  let version = "";
  for (let round = 0; round < ROUNDS; round++) {
    floors.push(await timed(() => outputOf([process.execPath, empty], { cwd, env })));
    times.push(
      await timed(async () => {
        version = await outputOf([process.execPath, CLI, "--version"], { cwd, env });
      }),
    );
    if (!/^\d+\.\d+\.\d+/.test(version)) throw new Error(`--version printed "${version}".`);
  }
  printRow({
    work: "`--version`, against an empty Node process",
    limit: 2,
    seconds: median(times),
    floor: median(floors),
  });
});
