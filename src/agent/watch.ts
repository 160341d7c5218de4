import { InputError } from "../input/error.ts";
import { hashFile } from "./identity.ts";

/** One agent may start nothing more, as when it has been edited. The other agents of the run go on. */
export class AgentStoppedError extends InputError {}

/** Gives a check that throws once one of an agent's files, given as path and hash, has other contents. */
export function watchFiles(agent: string, files: Map<string, string>): () => Promise<void> {
  return async () => {
    for (const [path, hash] of files) {
      if ((await hashFile(path)) !== hash) {
        const remedy = "Restore the file and repeat the command, or add --rerun to run the new version afresh.";
        const message = `changed after the agent "${agent}" was loaded, so that agent is stopped. ${remedy}`;
        throw new AgentStoppedError({ file: path, message });
      }
    }
  };
}
