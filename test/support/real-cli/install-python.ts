import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { root } from "../needs.ts";

const UV = "uv==0.14.0";

/**
 * Installs a Python program under `.cache/`, as `installPackage` does for npm, and returns its environment's folder.
 * `pins` are exact requirements, the program's own first. Only wheels are taken, so no package's code runs.
 */
export async function installPython(...pins: [string, ...string[]]): Promise<string> {
  const cache = join(root, ".cache/real-cli");
  const target = join(cache, pins[0].replace("==", "-"));
  if (existsSync(target)) return target;
  if (!process.env.CI && process.env.OVERCLAIM_REAL_CLIS !== "1") {
    throw new Error(`OVERCLAIM_REAL_CLIS=1, which lets it download ${pins[0]}`);
  }
  mkdirSync(cache, { recursive: true });
  const draft = mkdtempSync(`${target}.draft-`);
  try {
    // Aider needs Python 3.10 to 3.12, and CI installs such a one here.
    const python = [join(root, ".cache/harbor/bin/python")].find((path) => existsSync(path)) ?? "python3";
    const run = execa({ timeout: 540_000, env: readPipSettings() });
    // uv is several times quicker than pip, and makes an environment that can be moved.
    await run(python, ["-m", "pip", "install", "--quiet", "--target", join(draft, "uv"), UV]);
    const [uv, environment] = [join(draft, "uv/bin/uv"), join(draft, "environment")];
    await run(uv, ["venv", "--quiet", "--relocatable", "--python", python, environment]);
    await run(uv, ["pip", "install", "--quiet", "--no-cache", "--no-build", "--python", environment, ...pins]);
    renameSync(environment, target);
  } catch (error) {
    if (!existsSync(target)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return target;
}

/** uv does not read pip's variables, which say where the user's registry is. */
function readPipSettings(): Record<string, string> {
  const { PIP_INDEX_URL: index, PIP_CERT: certificate } = process.env;
  return { ...(index && { UV_DEFAULT_INDEX: index }), ...(certificate && { SSL_CERT_FILE: certificate }) };
}
