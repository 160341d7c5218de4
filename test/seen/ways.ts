import type { Random } from "../../src/stats/random.ts";

export interface File {
  path: string;
  lines: string[];
}

/** A shell command, and the lines that it prints whole, as "path:number". */
export interface Way {
  command: string;
  shown: string[];
}

export function pick<T>(items: T[], random: Random): T {
  return items[Math.floor(random() * items.length)] as T;
}

/** What each command shows is worked out from the files, never from its output. */
export function waysOf(files: File[], random: Random): Record<string, Way> {
  const a = pick(files, random);
  const b = pick(
    files.filter((file) => file !== a),
    random,
  );
  const [f, g] = [`'${a.path}'`, `'${b.path}'`];
  const from = 1 + Math.floor(random() * a.lines.length);
  const n = 1 + Math.floor(random() * 12);
  const to = from + n;
  const word = pick(["return", "const", "License", "}", "if", "total"], random);
  const [folder, base] = [a.path.slice(0, a.path.lastIndexOf("/")), a.path.slice(a.path.lastIndexOf("/") + 1)];
  const where = (file: File, test: (number: number) => boolean) =>
    file.lines.flatMap((line, at) => (line.trim() !== "" && test(at + 1) ? [`${file.path}:${at + 1}`] : []));
  const span = (file: File, first = 1, last = Infinity) => where(file, (number) => first <= number && number <= last);
  const hits = (file: File, around = 0) =>
    where(file, (number) =>
      file.lines.slice(Math.max(0, number - 1 - around), number + around).some((line) => line.includes(word)),
    );
  const [whole, part, both] = [span(a), span(a, from, to), [...span(a), ...span(b)]];
  const everyHit = files.flatMap((file) => hits(file));
  const everyHead = files.flatMap((file) => span(file, 1, n));
  const siblings = files.filter((file) => file.path === `${folder}/${file.path.split("/").at(-1)}`);
  const node = (script: string) =>
    `node -e 'const t=require("fs").readFileSync("${a.path}","utf8"),l=t.split("\\n");${script}'`;
  const ways: Record<string, [string, string[]]> = {
    cat: [`cat ${f}`, whole],
    catTwo: [`cat ${f} ${g}`, both],
    catNumbered: [`cat -n ${f} ${g}`, both],
    catAll: [`cat -A ${f}`, whole],
    glob: [`cat ${folder}/*.*`, siblings.flatMap((file) => span(file))],
    cd: [`cd ${folder} && sed -n '${from},${to}p' '${base}'`, part],
    nl: [`nl ${f}`, whole],
    nlSed: [`nl -ba ${f} | sed -n '${from},${to}p'`, part],
    sedRenumbered: [`sed -n '${from},${to}p' ${f} | cat -n`, part],
    sedTwo: [`sed -n '${from},${to}p' ${f}; echo; sed -n '2,${n + 2}p' ${g}`, [...part, ...span(b, 2, n + 2)]],
    headTail: [`head -n ${to} ${f} | tail -n +${from}`, part],
    awk: [`awk 'NR>=${from} && NR<=${to} {print NR": "$0}' ${f}`, part],
    awkNamed: [`awk '{printf "%s %05d| %s\\n", FILENAME, FNR, $0}' ${f} ${g}`, both],
    head: [`head -${n} ${f} ${g}`, [...span(a, 1, n), ...span(b, 1, n)]],
    tail: [`tail -n ${n} ${f} ${g}`, [a, b].flatMap((file) => span(file, file.lines.length - n + 1))],
    tac: [`awk 1 ${f} | tac`, whole],
    expand: [`expand ${f}`, whole],
    noBlanks: [`grep -v '^$' ${f}`, whole],
    width: [`cut -c1-24 ${f}`, where(a, (number) => Buffer.byteLength(a.lines[number - 1]?.trimEnd() ?? "") <= 24)],
    grep: [`grep '${word}' ${f}`, hits(a)],
    grepNumbered: [`grep -rn '${word}' .  --exclude-dir=.git`, everyHit],
    grepNamed: [`grep -r '${word}' src vendor`, everyHit],
    grepBare: [`grep -h '${word}' ${f} ${g}`, [...hits(a), ...hits(b)]],
    grepContext: [`grep -n -C2 --color=always '${word}' ${f} ${g}`, [...hits(a, 2), ...hits(b, 2)]],
    grepOnly: [`grep -rno 'retur' src`, []],
    rgHeading: [`rg -F --heading -n --color=always '${word}' .`, everyHit],
    rgJson: [`rg -F --json -C1 '${word}' ${f} ${g}`, [...hits(a, 1), ...hits(b, 1)]],
    rgColumn: [`rg -F --vimgrep '${word}' .`, everyHit],
    gitShow: [`git show HEAD:${f}`, whole],
    gitDiff: [`git show --color=always HEAD -- ${f} ${g}`, both],
    gitBlame: [`git blame -L ${from},+${n + 1} ${f}`, part],
    gitGrep: [`git grep -n '${word}' HEAD`, everyHit],
    loop: [
      `for f in ${f} vendor/copy.js ${g}; do echo "=== $f ==="; head -${n} "$f"; done`,
      [...span(a, 1, n), ...span(b, 1, n)],
    ],
    loopAll: [`git ls-files | while read -r f; do echo "--- $f"; head -${n} "$f"; echo; done`, everyHead],
    xargs: [`find src -type f -print0 | xargs -0 cat`, files.flatMap((file) => span(file))],
    findExec: [`find . -name '*.js' -exec head -v -n ${n} {} +`, everyHead],
    script: [node(`l.forEach((s,i)=>i>=${from - 1}&&i<${to}&&console.log("row",i+1,"=>",s))`), part],
    json: [node("console.log(JSON.stringify({output:JSON.stringify({text:t})}))"), whole],
    list: [node(`console.log(l.slice(0,${n}))`), span(a, 1, n)],
    naming: [`wc -l ${f}; ls src; cat ${g} > /dev/null; grep -c e ${f}; grep -l e ${g}`, []],
    outside: ["cat vendor/copy.js", []],
    outsideToo: [`head -5 vendor/copy.js; sed -n '${from},${to}p' ${f}`, part],
  };
  return Object.fromEntries(Object.entries(ways).map(([name, [command, shown]]) => [name, { command, shown }]));
}
