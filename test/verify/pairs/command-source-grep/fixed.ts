import { spawnSync } from 'node:child_process';

export class CodeSearch {
  private cwd: string;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  find(needle: string): string[] {
    const args = ['grep', '-n', '-F', '-e', needle, '--'];
    const result = spawnSync('git', args, { cwd: this.cwd, encoding: 'utf8' });
    return (result.stdout ?? '').split('\n').filter(Boolean);
  }
}
