import { readFileSync } from "node:fs";
import { basename, join } from "node:path";

const PUBLIC = "/var/www/public";

export function asset(name) {
  return readFileSync(join(PUBLIC, basename(name)));
}
