import { createHash } from 'node:crypto';

export async function digest(notes: string): Promise<string> {
  return createHash('sha256').update(notes).digest('hex');
}
