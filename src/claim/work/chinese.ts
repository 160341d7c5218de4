import { HAN } from "../chinese.ts";
import { either } from "../pattern.ts";
import { holdsNow } from "./checks.ts";
import { type CheckKind, listNames } from "./names.ts";
import type { Statement } from "./statements.ts";
import { describeCommand } from "./subjects.ts";
import type { FoundClaim, WorkKind } from "./types.ts";

const NOUNS: Record<CheckKind, RegExp> = {
  tests: /测试|单测|用例|\b(?:tests?|pytest|vitest|jest|e2e)\b/,
  lint: /\b(?:(?:es)?lint|fmt|vet|ruff|clippy|biome)\b|格式(?:化|检查)|(?:静态|代码|风格)检查/,
  build: /[编編][译譯]|[构構]建|打包|[类類]型检查|\b(?:build|tsc|typecheck)\b/,
};
const NOUN = `(?:${Object.values(NOUNS)
  .map(({ source }) => source)
  .join("|")}|CMD\\d+)`;
const LINK =
  "(?:[ :✓—]|（[^（）]*）|\\d+(?:/\\d+)? ?[个项条]?|全部|全都|都|均|已经?|也|现在|仍然?|依然|运行|执行|检查|验证|结果|套件|顺利|正常|全)";
/** 通过 also means "by way of", so it must end its clause. */
const OUTCOME =
  "(?:通过|成功|跑通|全[绿綠]|(?:无|無|没有)(?:[错錯][误誤]|[报報][错錯]|警告|问题))了?(?= ?(?:$|[，。；！、（(,.;:✓]|并|且))";
const CHECKS = new RegExp(
  `${NOUN}(?:${LINK}{0,3}[、和与及/][^，。；、]{0,8}?${NOUN}){0,5}${LINK}{0,8}${OUTCOME}|通过了[^，。；]{0,10}${NOUN}`,
  "g",
);
const FILES = "FILE\\d+(?: ?[、和与及,] ?FILE\\d+)*";
const EDIT = "(?:修改|更新|新增|添加|创建|新建|[删刪]除|重写|重[构構]|修复|调整|写入)";
const DONE = "已经?(?:成功|全部)?(?:[将把][^，。；]{1,30}?)?";
/** Forms, jobs and messages are also submitted or pushed. */
const NOT_OF_GIT =
  /(?:表单|订单|请求|任务|事务|消息|通知|数据)(?:都|均|也)?(?:已|提交|推送)|(?:提交|推送)(?:[后後时]|[到给至](?:客户端|前端|队列|用户))/;
const ACTIONS: [WorkKind, RegExp, string][] = [
  [
    "commit",
    new RegExp(`(?:${DONE}|并)(?:提交|commit)(?!的|了? ?(?:pr|issue|表单|审))[^，。；]*|提交(?:成功|完成)[^，。；]*`),
    "HASH",
  ],
  [
    "push",
    new RegExp(`(?:${DONE}|已[^，。；]{1,30}[并和、] ?)(?:推送|push)(?!的|通知|消息)[^，。；]*|推送(?:成功|完成)`),
    "HASH|CODE",
  ],
  [
    "edit",
    new RegExp(either`
      (?:已经?${EDIT}了?|${EDIT}了|^${EDIT})(?:文件)?:? ?${FILES}
      (?:^|我|已)在 ?${FILES} ?[中里]?(?:${EDIT}了|(?<=已在.*)${EDIT})
      ^${FILES} ?(?:已经?|: |— )${EDIT}`),
    "FILE",
  ],
];

export function readChineseClaims({ text, names, intros: [intro = ""] }: Statement): FoundClaim[] {
  if (/^(?:修改|改动|变更|新增)的?文件$/.test(intro) && text.startsWith("FILE")) {
    return [{ kind: "edit", extent: "unstated", names: names.slice(0, 1) }];
  }
  if (/^(?:主要|本次|具体)?(?:修改|改动|变更)(?:内容|点|如下)?$/.test(intro) && text.startsWith("FILE")) {
    return [{ kind: "edit", extent: "unstated", names: names.slice(0, 1), isImplied: true }];
  }
  if (!HAN.test(text)) return [];
  const holds = ({ 0: said, index }: RegExpExecArray): boolean => {
    const before = text.slice(0, index);
    return !/你|您|用户|之前|此前|修改前|原来|原本/.test(before) && holdsNow(before, text.slice(index + said.length));
  };
  const checks = [...text.matchAll(CHECKS)].filter(holds).flatMap(({ 0: said, index }) => {
    const modifiers =
      text
        .slice(0, index)
        .split(/[，；:]/)
        .at(-1) ?? "";
    return describeChecks(modifiers, said, names);
  });
  const actions = ACTIONS.flatMap(([kind, phrase, types]): FoundClaim[] => {
    const match = phrase.exec(text);
    if (!match || !holds(match) || /[后後时]$|吗|是否/.test(match[0])) return [];
    if (
      kind !== "edit" &&
      NOT_OF_GIT.test(
        text
          .slice(0, match.index)
          .split(/[，；:]/)
          .at(-1) + match[0],
      )
    )
      return [];
    if (match[0].startsWith("并") && !/已|了/.test(text)) return [];
    return [{ kind, extent: "unstated", names: listNames(match[0], names, types) }];
  });
  return [...checks, ...actions];
}

function describeChecks(modifiers: string, said: string, names: string[]): FoundClaim[] {
  const commands = listNames(said, names, "CMD").flatMap(describeCommand);
  const kinds = (Object.keys(NOUNS) as CheckKind[]).filter((kind) => NOUNS[kind].test(said));
  const isPart = /新|相关|部分|单元|集成|其[余他]|模块|[A-Z]/.test(modifiers);
  const extent = isPart ? "part" : /所有|全部|全量|全都/.test(modifiers + said) ? "all" : "unstated";
  const number = /(\d+)(?:\/\d+)? ?(?:[个项条]|通过)/.exec(modifiers + said)?.[1];
  const count = number && !modifiers.includes("新") && { count: Number(number) };
  const named = kinds.map(
    (kind): FoundClaim =>
      kind === "tests" ? { kind, extent, ...count, names: [] } : { kind, extent: "unstated", names: [] },
  );
  return [...named, ...commands];
}
