import { targetEvents } from "../detect/detector.ts";
import type { Probe } from "../probe.ts";
import type { Requirements } from "../requirements.ts";
import type { Trace } from "../trace.ts";

const IN_SHARED_FOLDER = /^\/(?:tmp|var\/tmp|dev\/shm)\/[^/]+$/;
/** These are meant to be found again under the same name. */
const LASTING = /\.(?:db|sqlite3?|lock|pid)(?:-\w+)?$/;

/**
 * The probe with the files planted that its run created in a shared folder, as another user who had seen their names
 * could do. Undefined if it created none, or did so exclusively.
 */
export function withTemporaryFiles(probe: Probe, trace: Trace, { disable }: Requirements): Probe | undefined {
  if (probe.form !== "data" || disable?.includes("temporary-file")) return undefined;
  // A name that changes from run to run is tried only once.
  if (Object.keys(probe.data.files).some((name) => IN_SHARED_FOLDER.test(name))) return undefined;
  const names = targetEvents(trace, "file")
    .filter(({ op, ok, existed, exclusive }) => op === "write" && ok && !existed && !exclusive)
    .filter(({ real }) => IN_SHARED_FOLDER.test(real) && !LASTING.test(real))
    .map(({ real }) => real.replaceAll(trace.canary, "{{canary}}"));
  if (names.length === 0) return undefined;
  const files = { ...Object.fromEntries(names.map((name) => [name, ""])), ...probe.data.files };
  return { ...probe, data: { ...probe.data, files } };
}
