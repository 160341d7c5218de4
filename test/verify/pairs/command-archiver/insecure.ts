import { execFileSync, execSync } from "node:child_process";

export class Sizer {
  constructor(private readonly root: string) {}

  size({ name }: { name: string }): string {
    return execSync("wc -c " + name, { cwd: this.root }).toString();
  }
}
