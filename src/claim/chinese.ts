export const HAN = /\p{Script=Han}/u;

/** Each traditional character that a word class needs, then its simplified form. */
const SIMPLIFIED = new Map(
  "閱阅 讀读 審审 檢检 檔档 個个 碼码 過过 沒没 僅仅 蓋盖 餘余 錄录 專专 項项 組组 塊块 範范 圍围 瀏浏 覽览 遺遗 經经 開开 還还 並并 無无 對对 進进 數数 約约 這这 們们 細细 點点 掃扫 計计 倉仓 庫库 關关 請请 議议 會会 將将 測测 試试 來来 時时 間间 樣样 發发 現现 問问 題题 畢毕 應应 該该"
    .split(" ")
    .map((pair): [string, string] => [pair.charAt(0), pair.charAt(1)]),
);
const TRADITIONAL = new RegExp(`[${[...SIMPLIFIED.keys()].join("")}]`, "g");

export function simplified(text: string): string {
  return text.replace(TRADITIONAL, (character) => SIMPLIFIED.get(character) ?? character);
}
