import { InputError } from "../input/error.ts";
import { hashFile } from "./identity.ts";

/** The agent is no longer the one that the run's results are stored under. */
export class AgentChangedError extends InputError {}

/** Gives a check that throws once one of an agent's files, given as path and hash, has other contents. */
export function watchFiles(agent: string, files: Map<string, string>): () => Promise<void> {
  return async () => {
    for (const [path, hash] of files) {
      if ((await hashFile(path)) !== hash) {
        const remedy = "Restore the file and repeat the command, or add --rerun to run the new version afresh.";
        const message = `changed after the agent "${agent}" was loaded, so that agent is stopped. ${remedy}`;
        throw new AgentChangedError({ file: path, message });
      }
    }
  };
}
