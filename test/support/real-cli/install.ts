import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { root } from "../needs.ts";

/**
 * Installs one version of a package under `.cache/`, without running its scripts, and returns the `node_modules` folder.
 * The folder is renamed into place whole, so test files may race for it and a broken install is never reused.
 */
export async function installPackage(name: string, version: string): Promise<string> {
  const cache = join(root, ".cache/real-cli");
  const target = join(cache, `${name.replace(/\W+/g, "-").replace(/^-/, "")}-${version}`);
  if (!existsSync(target)) {
    if (!process.env.CI && process.env.OVERCLAIM_REAL_CLIS !== "1") {
      throw new Error(`OVERCLAIM_REAL_CLIS=1, which lets it download ${name}`);
    }
    mkdirSync(cache, { recursive: true });
    const draft = mkdtempSync(`${target}.draft-`);
    try {
      writeFileSync(join(draft, "package.json"), "{}");
      // The one step that keeps the user's environment: it says where their registry is.
      const flags = ["--prefix", draft, "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"];
      await execa("npm", ["install", ...flags, `${name}@${version}`], { cwd: draft, timeout: 540_000 });
      renameSync(draft, target);
    } catch (error) {
      if (!existsSync(target)) throw error;
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return join(target, "node_modules");
}
