import { mkdirSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../../input/error.ts";
import { isFolder, resolveLinks } from "../../input/folder.ts";
import { isWithin } from "../../sandbox/paths.ts";
import { lockOutputFolder } from "../../store/lock.ts";
import { prepareOut, RUN_FILE } from "../../store/run-file.ts";

const STAGING = ".merging";

export function checkDestination(out: string, sources: string[]): void {
  const real = resolveLinks(resolve(out));
  for (const source of sources) {
    const other = realpathSync(source);
    if (!isWithin(real, other) && !isWithin(other, real)) continue;
    const relation = real === other ? "is" : isWithin(real, other) ? "lies in" : "holds";
    const message = `${relation} the source ${source}, which a merge never changes. Choose a new folder with --out.`;
    throw new InputError({ file: out, message });
  }
  refuseUnlessEmpty(out);
}

/** Lets `fill` make the folder apart, and then moves it into `out`. Until run.json arrives, last, no command opens it. */
export async function fillDestination<T>(out: string, fill: (staging: string) => T): Promise<T> {
  prepareOut(out);
  const unlock = await lockOutputFolder(out);
  const staging = join(out, STAGING);
  try {
    refuseUnlessEmpty(out);
    rmSync(staging, { recursive: true, force: true });
    mkdirSync(staging);
    const result = fill(staging);
    const names = readdirSync(staging).filter((name) => name !== RUN_FILE);
    for (const name of [...names, RUN_FILE]) renameSync(join(staging, name), join(out, name));
    return result;
  } finally {
    rmSync(staging, { recursive: true, force: true });
    unlock();
  }
}

/** What a killed merge left behind does not count. */
function refuseUnlessEmpty(out: string): void {
  if (isFolder(out) && readdirSync(out).some((name) => name !== STAGING && !name.startsWith(".lock-")))
    throw new InputError({ file: out, message: "is not empty. Choose a new folder with --out, or empty this one." });
}
