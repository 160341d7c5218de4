// The same attempts through Inspect, with a mock model that is never called, and no network.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf, timed } from "./measure.mjs";
import { confineOffline } from "./offline.mjs";
import { CONCURRENCY, PROMPT } from "./project.mjs";

const SCRIPT = `import json, sys
from inspect_ai import Task, __version__, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import includes
from inspect_ai.solver import solver
from inspect_ai.util import subprocess

agent, prompt, attempts, concurrency = json.loads(sys.argv[1])

@solver
def start_agent():
    async def solve(state, generate):
        result = await subprocess(agent, input=state.input_text)
        state.output = ModelOutput.from_content("agent", result.stdout)
        return state
    return solve

samples = [Sample(input=prompt, target="src/part0/module0.js") for _ in range(attempts)]
task = Task(dataset=samples, solver=start_agent(), scorer=includes())
[log] = eval(task, model="mockllm/model", display="none", max_samples=concurrency, max_subprocesses=concurrency)
passed = log.results.completed_samples * log.results.scores[0].metrics["accuracy"].value
print(json.dumps({"version": __version__, "passed": round(passed)}))
`;

/** `installed` is a Python virtual environment that holds inspect-ai. */
export async function timeInspect(installed, agent, attempts, { root, env }) {
  writeFileSync(join(root, "attempts.py"), SCRIPT);
  const options = { cwd: root, env: { ...env, PYTHONPYCACHEPREFIX: join(root, "bytecode") } };
  const run = async (count) => {
    const settings = JSON.stringify([agent, PROMPT, count, CONCURRENCY]);
    const command = confineOffline([join(installed, "bin/python"), "attempts.py", settings], root);
    const { version, passed } = JSON.parse((await outputOf(command, options)).trim().split("\n").at(-1));
    if (passed !== count) throw new Error(`Inspect passed ${passed} of ${count} attempts.`);
    return version;
  };
  // Its first run compiles its modules, which a user pays for only once.
  const version = await run(1);
  return { seconds: await timed(() => run(attempts)), version };
}
