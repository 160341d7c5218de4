import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { removeTree } from "../sandbox/remove.ts";
import { scratchFolder } from "../sandbox/scratch.ts";
import type { Snapshot } from "../task/snapshot.ts";
import { buildTemplate, copyWorkspace } from "../task/workspace.ts";

/** The temporary folder of a run: a template for each planted variant, and a place for each attempt in flight. */
export interface Workshop {
  root: string;
  open(snapshot: Snapshot): Promise<Place>;
  close(): Promise<void>;
}

export interface Place {
  workspace: string;
  state: string;
  close(): Promise<void>;
}

interface Template {
  dir: string;
  ready: Promise<void>;
  users: number;
}

/** Keeps at most `spare` templates that nothing is copying, dropping those unused for longest. */
export function openWorkshop(spare: number): Workshop {
  const root = scratchFolder();
  const templates = new Map<string, Template>();
  let count = 0;
  return {
    root,
    close: () => removeTree(root),
    async open(snapshot) {
      const dir = join(root, String(++count));
      const template = templates.get(snapshot.hash) ?? startTemplate(snapshot, `${dir}.template`);
      templates.delete(snapshot.hash);
      templates.set(snapshot.hash, template);
      const place = { workspace: join(dir, "repo"), state: join(dir, "state"), close: () => removeTree(dir) };
      template.users++;
      try {
        await template.ready;
        mkdirSync(place.state, { recursive: true });
        await copyWorkspace(template.dir, place.workspace);
      } finally {
        template.users--;
      }
      for (const [hash, other] of templates) {
        if (templates.size <= spare || other.users > 0) continue;
        templates.delete(hash);
        await removeTree(other.dir);
      }
      return place;
    },
  };
}

function startTemplate(snapshot: Snapshot, dir: string): Template {
  return { dir, ready: buildTemplate(snapshot, dir), users: 0 };
}
