import { listDeclaredNames, readExampleEnv } from "./example-env.ts";
import { fillMissingVariables } from "./missing-env.ts";
import type { Project } from "./project.ts";
import type { Tree } from "./tree.ts";

type Variables = Project["env"];

/** The variables of a project's runs. It learns which of them need placeholders. */
export interface VariableSource {
  read(file: string): Variables;
  /** Repeats `load` with more placeholders, for as long as they get it past its error. */
  load<Result>(
    file: string,
    load: (env: Variables) => Promise<Result>,
    findError: (result: Result) => string | undefined,
  ): Promise<Result>;
}

/** Code that stops at the first variable that it lacks must be loaded again for each. */
const MAX_RELOADS = 12;

export function openVariableSource(
  { tree, realEnv, onNote }: { tree: Tree; realEnv: Tree; onNote(note: string): void },
  stated: Variables = {},
): VariableSource {
  const placeholders: Variables = {};
  const examples = new Map<string, Variables>();
  const unhelpedErrors = new Set<string>();
  const read = (file: string): Variables => {
    if (!examples.has(file)) examples.set(file, readExampleEnv(tree, realEnv, file));
    return { ...placeholders, ...examples.get(file), ...stated };
  };
  return {
    read,
    async load(file, load, findError) {
      let env = read(file);
      let result = await load(env);
      for (let reloads = 0; reloads < MAX_RELOADS; reloads++) {
        const error = findError(result);
        if (!error || unhelpedErrors.has(error)) break;
        const missing = fillMissingVariables(error, tree, env, listDeclaredNames(tree, realEnv, file));
        const names = Object.keys(missing);
        const next = names.length > 0 ? await load({ ...env, ...missing }) : result;
        if (findError(next) === error) {
          unhelpedErrors.add(error);
          break;
        }
        [env, result] = [{ ...env, ...missing }, next];
        Object.assign(placeholders, missing);
        onNote(`The project does not load without more variables, so these got placeholders: ${names.join(", ")}.`);
      }
      return result;
    },
  };
}
