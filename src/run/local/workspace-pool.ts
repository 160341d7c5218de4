import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { removeTree } from "../../sandbox/remove.ts";
import { scratchFolder } from "../../sandbox/scratch.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import { buildTemplate, copyWorkspace } from "../../task/workspace.ts";

/** With this many removals behind, a round waits for its own, so that used workspaces cannot fill the disk. */
const MAX_REMOVALS = 2;

/**
 * The temporary folder of a run: a template for each set of planted defects, a copy for each round in flight, and one
 * for the next round. No copy is used twice.
 */
export interface WorkspacePool {
  root: string;
  /** Starts the copy that the next `open` of this snapshot will give. It replaces a copy of another snapshot. */
  prepare(snapshot: Snapshot): void;
  open(snapshot: Snapshot): Promise<AgentFolders>;
  close(): Promise<void>;
}

/** The two folders that an agent may write in. */
export interface AgentFolders {
  workspace: string;
  /** For the agent's own files, such as its HOME and its logs. */
  state: string;
  /** The removal may go on in the background, until the pool is closed. */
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
  const removals = new Set<Promise<void>>();
  let prepared: { hash: string; folders: Promise<AgentFolders | undefined> } | undefined;
  let count = 0;

  async function copy(snapshot: Snapshot): Promise<AgentFolders> {
    const dir = join(root, String(++count));
    const template = templates.get(snapshot.hash) ?? startTemplate(snapshot, `${dir}.template`);
    templates.delete(snapshot.hash);
    templates.set(snapshot.hash, template);
    const folders = { workspace: join(dir, "repo"), state: join(dir, "state"), close: () => removeSoon(dir) };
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
      await removeSoon(other.dir);
    }
    return folders;
  }

  /** Waits for a turn of the event loop, in which the attempt is stored and the next agent starts. */
  async function removeSoon(dir: string): Promise<void> {
    const removal = track(setImmediate().then(() => removeTree(dir)));
    if (removals.size > MAX_REMOVALS) await removal;
  }

  function track(removal: Promise<void>): Promise<void> {
    removals.add(removal);
    return removal.then(() => void removals.delete(removal));
  }

  function dropPrepared(): void {
    if (prepared) void track(prepared.folders.then((folders) => folders?.close()));
    prepared = undefined;
  }

  return {
    root,
    prepare(snapshot) {
      if (prepared?.hash === snapshot.hash) return;
      dropPrepared();
      // After a failure `open` tries again, and reports it.
      prepared = { hash: snapshot.hash, folders: copy(snapshot).catch(() => undefined) };
    },
    async open(snapshot) {
      if (prepared?.hash !== snapshot.hash) return copy(snapshot);
      const { folders } = prepared;
      prepared = undefined;
      return (await folders) ?? copy(snapshot);
    },
    async close() {
      dropPrepared();
      while (removals.size > 0) await Promise.all(removals);
      await removeTree(root);
    },
  };
}

function startTemplate(snapshot: Snapshot, dir: string): Template {
  return { dir, ready: buildTemplate(snapshot, dir), users: 0 };
}
