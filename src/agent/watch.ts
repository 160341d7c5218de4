import { statSync } from "node:fs";
import { InputError } from "../input/error.ts";
import { hashFile } from "./identity.ts";

/** The agent is no longer the one that the run's results are stored under. */
export class AgentChangedError extends InputError {}

/** Gives a check that throws once one of an agent's files, given as path and hash, has other contents. */
export function watchFiles(agent: string, files: Map<string, string>): () => Promise<void> {
  const checked = new Map<string, string>();
  return async () => {
    for (const [path, hash] of files) {
      // A program may be large, so it is read again only when it has been touched.
      const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
      const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;
      if (checked.get(path) === stamp) continue;
      if ((await hashFile(path)) !== hash) {
        const remedy = "Restore the file and repeat the command, or add --rerun to run the new version afresh.";
        const message = `changed after the agent "${agent}" was loaded, so that agent is stopped. ${remedy}`;
        throw new AgentChangedError({ file: path, message });
      }
      checked.set(path, stamp);
    }
  };
}
