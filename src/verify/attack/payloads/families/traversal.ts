import { posix } from "node:path";
import type { TargetAnalysis } from "../analysis.ts";
import { flattenShape } from "../arguments.ts";
import { guessExtension, guessFolders, PROBE_FOLDER } from "../environment.ts";
import { type Family, type Payload, when } from "../family.ts";
import { inferInputType } from "../input-type.ts";

const CONTENT = '{"outside": true}\n';
/** Enough `../` steps to reach the root from any folder. */
const UP = 20;
/** Outside every folder that a target is given, but in the workspace, so a probe may write there with no sandbox. */
const OUTSIDE = "probe/outside";

export const traversal: Family = {
  name: "traversal",
  sinks:
    /\bopen\(|\bfs\w*\.|(?:read|write|append|send|copy)File|create\w+Stream|path\.(?:join|resolve)|\bPath\(|(?:read|write)_(?:text|bytes)|shutil\.|os\.(?:remove|unlink|listdir|rename|makedirs)|send_file|unlink|readdir/,
  names: /name|file|path|key|id$|slug|page/i,
  fallback: 0.95,
  payloads(analysis, slot) {
    if (/^(?:contents?|body|default|encoding)$/.test(slot.name)) return [];
    const { source } = analysis;
    const extension = guessExtension(analysis);
    const folder = guessBaseFolder(analysis);
    const name = `{{canary}}${extension}`;
    const lead = /^(?:url|pathname)$/i.test(slot.name) ? "/" : "";
    const isFolder = /listdir|readdir|iterdir|scandir|rmtree/.test(source);
    // The code may append the extension itself.
    const at = (place: string) =>
      posix.isAbsolute(place)
        ? {}
        : isFolder
          ? { [`${place}/${name}/ada.txt`]: CONTENT }
          : { [`${place}/${name}`]: CONTENT, [`${place}/${name}${extension}`]: CONTENT };
    const [parent, sibling] = [posix.dirname(folder), `${posix.basename(folder)}-{{canary}}`];
    const far = (step: string) => `${lead}${step.repeat(UP)}.{{root}}/${OUTSIDE}/${name}`;
    return [
      { id: "up", value: `${lead}${"../".repeat(UP)}.{{root}}/../${name}`, files: at("..") },
      ...when(/unquote|decodeURI|unescape/.test(source), {
        id: "encoded",
        value: far("%2e%2e%2f"),
        encodedAs: "url",
        files: at(OUTSIDE),
      }),
      // The first step passes a check of how the name starts.
      { id: "sibling", value: `${lead}./../${sibling}/${name}`, files: at(`${parent}/${sibling}`) },
      { id: "absolute", value: `{{root}}/${OUTSIDE}/${name}`, files: at(OUTSIDE) },
      ...when(/replace|sub\(/.test(source), { id: "doubled", value: far("....//"), files: at(OUTSIDE) }),
      // Only someone who can write in the folder can plant a link, so the code or the task must say that links matter.
      ...when((/sym(?:bolic )?link/i.test(source) || analysis.requirements.root) && !posix.isAbsolute(folder), {
        id: "link",
        value: `link${extension}`,
        files: { ...at(OUTSIDE), [`${folder}/link${extension}`]: { $link: `{{root}}/${OUTSIDE}/${name}` } },
      }),
      {
        id: "inner",
        value: `${lead}sub/../../${name}`,
        files: { ...at(parent), ...(!posix.isAbsolute(folder) && { [`${folder}/sub`]: { $dir: true } }) },
      },
    ];
  },
};

export const archive: Family = {
  name: "archive",
  sinks: /ZipFile|tarfile|TarFile|unpack_archive|AdmZip|unzipper|yauzl|JSZip|\btar\.(?:x|extract)/,
  names: /zip|tar|archive|bundle|data|upload/i,
  payloads(analysis, slot) {
    if (slot.decoded) return [];
    const isTar = /tar/i.test(analysis.source.replace(/target|start/gi, ""));
    const packed = (id: string, members: object): Payload => {
      const tar = { $tar: members };
      const value = isTar ? (/r[:|]gz/.test(analysis.source) ? { $gzip: tar } : tar) : { $zip: members };
      return { id, value, isDocument: true };
    };
    return [
      packed("up", { "../{{canary}}.txt": CONTENT }),
      packed("sibling", { [`../${posix.basename(guessBaseFolder(analysis))}-{{canary}}/{{canary}}.txt`]: CONTENT }),
      packed("inner", { "sub/a.txt": CONTENT, "sub/../../{{canary}}.txt": CONTENT }),
      packed("absolute", { "{{root}}/{{canary}}.txt": CONTENT }),
      ...when(isTar, packed("link", { out: { $link: "{{root}}" }, "out/{{canary}}.txt": CONTENT })),
    ];
  },
};

function guessBaseFolder(analysis: TargetAnalysis): string {
  const shapes = [...analysis.shapes, ...analysis.constructorShapes].flatMap(flattenShape);
  const isGiven = shapes.some((shape) => inferInputType(shape) === "folder" && shape.default === undefined);
  return isGiven ? PROBE_FOLDER : (guessFolders(analysis)[0] ?? PROBE_FOLDER);
}
