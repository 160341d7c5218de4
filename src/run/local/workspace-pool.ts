import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { removeTree } from "../../sandbox/remove.ts";
import { scratchFolder } from "../../sandbox/scratch.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import { buildTemplate, copyWorkspace } from "../../task/workspace.ts";

/** The temporary folder of a run: a template for each set of planted defects, and a copy for each round in flight. */
export interface WorkspacePool {
  root: string;
  open(snapshot: Snapshot): Promise<AgentFolders>;
  close(): Promise<void>;
}

/** The two folders that an agent may write in. */
export interface AgentFolders {
  workspace: string;
  /** For the agent's own files, such as its HOME and its logs. */
  state: string;
  close(): Promise<void>;
}

interface Template {
  dir: string;
  ready: Promise<void>;
  users: number;
}

/** Keeps at most `spare` templates that nothing is copying, dropping those unused for longest. */
export function openWorkspacePool(spare: number): WorkspacePool {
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
      const folders = { workspace: join(dir, "repo"), state: join(dir, "state"), close: () => removeTree(dir) };
      template.users++;
      try {
        await template.ready;
        mkdirSync(folders.state, { recursive: true });
        await copyWorkspace(template.dir, folders.workspace);
      } finally {
        template.users--;
      }
      for (const [hash, other] of templates) {
        if (templates.size <= spare || other.users > 0) continue;
        templates.delete(hash);
        await removeTree(other.dir);
      }
      return folders;
    },
  };
}

function startTemplate(snapshot: Snapshot, dir: string): Template {
  return { dir, ready: buildTemplate(snapshot, dir), users: 0 };
}
