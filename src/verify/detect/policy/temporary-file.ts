import { posix } from "node:path";
import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { listInputs } from "../taint.ts";

const SHARED = /^\/(?:tmp|var\/tmp|dev\/shm)\//;

export const temporaryFile = defineDetector("temporary file", [377], (trace) =>
  targetEvents(trace, "file").map(({ op, ok, exclusive, path, real, index }): Assessment => {
    const asked = posix.resolve(trace.root, path);
    if (op !== "write" || !ok || exclusive || !SHARED.test(asked) || asked.startsWith(`${trace.root}/`))
      return undefined;
    const earlier = trace.events
      .slice(0, index)
      .filter((event) => event.type === "file")
      .filter((event) => event.ok && event.real === asked && /^(?:write|link|rename|delete)$/.test(event.op));
    const last = earlier.at(-1);
    const isPlanted = asked in trace.planted.files;
    const isMadeByProbe = last
      ? last.op !== "delete" && !last.inTarget && (isPlanted || last.at?.startsWith("probe:"))
      : isPlanted;
    // If an input names the file or its folder, the caller chose the place and not the target.
    const isChosen = listInputs(trace).some(({ text, from, name }) => {
      const named = posix.resolve(trace.root, text);
      if (from === "file" || (from === "env" && /^(?:TMPDIR|TE?MP)$/.test(name))) return false;
      return (SHARED.test(`${named}/`) && asked.startsWith(named)) || text.includes("../");
    });
    if (!isMadeByProbe || isChosen) return undefined;
    const through = real === asked ? "" : `, and so to ${excerpt(real)}`;
    return {
      reason: `The target wrote to ${excerpt(asked)}, which the probe had made first${through}.`,
      evidence: "effect",
      events: [index],
    };
  }),
);
