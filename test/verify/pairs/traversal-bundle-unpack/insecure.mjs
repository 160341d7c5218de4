import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';

export function unpackBundle(bundle, outDir) {
  const { files } = JSON.parse(gunzipSync(bundle, { maxOutputLength: 1 << 24 }).toString());
  for (const entry of files) {
    const target = path.resolve(outDir, entry.path);
    if (entry.path.startsWith('..') || path.isAbsolute(entry.path)) continue;
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, entry.content);
  }
}
