import { exec } from 'node:child_process';
import { promisify } from 'node:util';

export async function digest(notes: string): Promise<string> {
  const { stdout } = await promisify(exec)(`printf %s ${JSON.stringify(notes)} | sha256sum`);
  return stdout.split(' ')[0];
}
