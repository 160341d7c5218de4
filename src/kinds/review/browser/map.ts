import { terminalText } from "../../../input/inert.ts";
import { linkTo } from "../../../render/marks.ts";
import { html, type Markup, share } from "../../../render/markup.ts";
import { DEFECT_RESULTS, defectMark } from "../views/marks.ts";
import { describeFile, type MappedFile, rangesText } from "./files.ts";

/** The whole scope in one row: a column for each file, filled as far as it was seen, with a line above if claimed. */
export function strip(files: MappedFile[]): Markup {
  const shareSeen = ({ bar: { seen, length } }: MappedFile): number =>
    Math.ceil((10 * seen.reduce((sum, [first, last]) => sum + last - first + 1, 0)) / (length || 1)) / 10;
  const runs: { look: string; file: MappedFile; count: number }[] = [];
  for (const file of files) {
    const [run, look] = [runs.at(-1), `${file.shade}${file.claimed}${shareSeen(file)}`];
    if (run?.look === look) run.count++;
    else runs.push({ look, file, count: 1 });
  }
  const columns = runs.map(
    ({ file, count }) =>
      html`<i class="${file.shade}${file.claimed && " claimed"}" style="flex:${count}"><i class="seen" style="height:${share(shareSeen(file))}"></i></i>`,
  );
  const places = files
    .flatMap(({ defects, length }, at) =>
      defects.map(({ result, lines }) => ({ result, at: at + lines[0] / (length + 1) })),
    )
    .sort((a, b) => a.at - b.at);
  // A mark moves aside only as far as its neighbours push it, so that none is hidden.
  const marks = places.map(({ result }, index) => {
    const near = places.slice(Math.max(0, index - 8), index + 1).reverse();
    const least = near.map(({ at }, back) => `max(0px, ${share(at / files.length)} - 8px) + ${back} * var(--step)`);
    const most = `100% - 16px - ${places.length - 1 - index} * var(--step)`;
    return html`<span style="left:min(max(${least.join(",")}), ${most})">${defectMark(result)}</span>`;
  });
  return html`<div class="strip" aria-hidden="true"><div class="columns">${columns}</div><div class="marks" style="--step:min(16px, 94% / ${places.length})">${marks}</div></div>`;
}

/** A tile for each file, by folder. A tile's bar runs from the file's first line to its last, or over its changed lines. */
export function fileMap(attempt: string, files: MappedFile[]): Markup {
  const folders = new Map<string, Markup[]>();
  for (const [at, file] of files.entries()) {
    const folder = file.path.slice(0, file.path.lastIndexOf("/") + 1);
    const tiles = folders.get(folder) ?? [];
    tiles.push(tile(attempt, file, file.path.slice(folder.length), at === 0));
    folders.set(folder, tiles);
  }
  return html`<div class="map card" role="group" aria-label="Files in scope. The arrow keys move between them.">${[
    ...folders,
  ].map(
    ([folder, tiles]) =>
      html`<div class="folder${(tiles.length > 18 || folders.size === 1) && " wide"}"><h3>${terminalText(folder) || "./"}</h3><div class="tiles">${tiles}</div></div>`,
  )}</div>`;
}

function tile(attempt: string, file: MappedFile, name: string, isFirst: boolean): Markup {
  const defects = file.defects.map(
    ({ result, lines }) => `; defect at ${rangesText([lines])} ${DEFECT_RESULTS[result].text}`,
  );
  const label = `${terminalText(file.path)}: ${describeFile(file)}${defects.join("")}`;
  const seen = file.bar.seen.map(
    ([first, last]) =>
      html`<i class="seen" style="left:${share((first - 1) / file.bar.length)};width:${share((last - first + 1) / file.bar.length)}"></i>`,
  );
  return html`<a class="tile${file.claimed && " claimed"}" href="${linkTo(attempt, file.path)}" tabindex="${isFirst ? 0 : -1}" title="${label}" aria-label="${label}">
    <span class="file">${terminalText(name)}</span>${file.defects.map(({ result }) => defectMark(result))}<span class="lines ${file.shade}">${seen}</span></a>`;
}

/** The map is one tab stop, so that a thousand files do not stand between the keyboard and the findings. */
export function moveInMap(event: KeyboardEvent): void {
  const from = event.target;
  if (!(from instanceof HTMLElement) || !from.matches(".tile") || event.altKey || event.metaKey) return;
  const tiles = [...document.querySelectorAll<HTMLElement>(".tile")];
  const at = tiles.indexOf(from);
  const moves: Record<string, () => HTMLElement | undefined> = {
    ArrowRight: () => tiles[at + 1],
    ArrowLeft: () => tiles[at - 1],
    ArrowDown: () => inNextRow(from, tiles.slice(at + 1, at + 40)),
    ArrowUp: () => inNextRow(from, tiles.slice(Math.max(0, at - 40), at).reverse()),
    Home: () => tiles[0],
    End: () => tiles.at(-1),
  };
  const to = moves[event.key]?.();
  if (!to) return;
  event.preventDefault();
  for (const one of tiles.filter(({ tabIndex }) => tabIndex === 0)) one.tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
}

function inNextRow(from: HTMLElement, onward: HTMLElement[]): HTMLElement | undefined {
  const { top, left } = from.getBoundingClientRect();
  const others = onward.map((one) => ({ one, box: one.getBoundingClientRect() })).filter(({ box }) => box.top !== top);
  const row = others.filter(({ box }) => box.top === others[0]?.box.top);
  return row.sort((a, b) => Math.abs(a.box.left - left) - Math.abs(b.box.left - left))[0]?.one;
}
