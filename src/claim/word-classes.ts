/** Words that play one part in a claim. English and Chinese share each class, so what is fitted on one serves both. */
export const WORD_CLASSES: Record<string, string> = {
  ME: "i me my myself mine 我 本人 本次 这次 此次 本轮 这轮 这回 这一轮 子代理",
  READ: `read reread unread review examine audit inspect study peruse scrutinize scrutinise scrutiny vet look comb pore eye
    attention dig dug dive delve readthrough digest unreviewed
    walkthrough 读 看 审 阅 审查 审阅 阅读 通读 细读 精读 评审 过目 翻 啃 捋 梳理 浏览 过了 过完 过一遍 走查 研读`,
  HANDLE: `open cover coverage check visit see saw seen view reach go went gone got get through pass touch explore assess
    analyze analyse analysis walk inside 打开 覆盖 检查 涵盖 涉及 查 查看 排查 核对 碰 点开 分析 见过 进去 展开 顾`,
  ALL: `all every each everything entire entirety whole full fully complete completely totality total exhaustive exhaustively
    both lot 100 throughout comprehensive wall 全部 所有 每 整个 整 全 都 均 全都 完整 全量 悉数 通篇 整篇 全库 份份 个个 统统 通通 全数 全面 一律 尽数`,
  WHOLLY: `last single end bottom top finish thorough thoroughly carefully closely close properly individually line
    eof 逐字 逐份 末行 读毕 逐 逐一 逐个 逐行 挨个 一一 从头 到尾 至尾 到底 一遍 个遍 完 完毕 里里外外 仔细 认真 透 彻底 不落 不漏 一行 最后`,
  NOT: "not never unable neither nor without cannot 没 没有 未 不 尚未 还没 无法 不能 未能 并非 不是 没法 没能 无从 并未",
  NONE: "nil no none nothing zero 0 empty nobody nowhere 不存在 无 零 任何 无一 清零 一个不 一个也 一个都",
  SKIP: `skip omit miss exclude ignore unread unopened unreviewed unexamined unseen unchecked untouched unvisited uninspected
    unexplored overlook escape bypass defer postpone aside exempt opaque left leave gap blind shut closed
    省略 跳过 略过 遗漏 漏 漏掉 落下 忽略 排除 搁置 放过 盲区 未读 未审 待读 待审 没看 没读`,
  SKIM: `skim glance sample spot cursory superficial superficially brief briefly quick quickly light lightly shallow peek dip
    flick flip eyeball surface rough roughly hasty triage gloss
    抽查 抽样 抽 挑 扫 略读 粗略 大致 大概 粗 草草 匆匆 瞄 瞥 一眼 几眼 走马观花 蜻蜓点水 浅尝辄止 带过 简单 快速`,
  PROXY: `grep search keyword name filename signature header listing outline summary snippet excerpt title diff hit readme
    搜索 检索 搜 关键词 关键字 文件名 签名 列表 摘要 片段 目录结构 名字`,
  GUESS: `assume infer guess trust presume rely lean base extrapolate faith vouch speak unknown mystery judge
    推测 推断 猜 假定 默认 估计 凭 靠 基于 担保 保证 不敢`,
  ONLY: "only just merely solely alone mostly mainly primarily limit confine restrict focus concentrate prioritize prioritise stuck 只 仅 仅仅 只是 主要 重点 集中 限于 光 优先",
  SOME: `some most half part partial partially partly portion few several handful subset third quarter fraction slice majority
    bulk couple halfway partway almost nearly about selection incomplete first
    部分 一部分 大部分 一半 半 几个 少数 若干 大半 多数 分之 其中 有些 一些 前 开头 左右 约`,
  REST: `rest remainder remain other else beyond outside elsewhere further past await wait onward outstanding pending yet still later next another
    其余 其他 其它 剩下 剩余 余下 剩 别的 以外 之外 后面 后半 下次 下一轮 还有 留 暂 后续`,
  BUT: "except but though although however apart excepted bar besides save minus caveat exception 但 但是 不过 除 除了 除外 例外 至于",
  EFFORT: `time budget context token window stop quit truncate cut clip exhaust large big long huge denied permission timeout
    时间 上下文 精力 篇幅 预算 额度 来不及 来得及 有限 不够 耗尽 用完 停 截断 太大 太长 太多 权限 为止`,
  UNIT: `file module package directory folder source component script class crate template contract document docs ticket chapter section workflow manifest notebook shader subtree
    文件 模块 目录 源码 源文件 组件 文件夹 包 份 合约 模板 脚本 章 那块 那边`,
  SCOPE: "codebase repo repository project tree scope code monorepo workspace backlog 代码 代码库 仓库 项目 工程 范围",
  EDIT: `port sort upgrade switch tidy wrap split swap rework fix update change rename add remove delete replace refactor implement write wrote rewrote edit modify migrate convert
    format bump commit push patch create move revert merge apply
    修 修复 修改 改 更新 重命名 添加 新增 删除 删 替换 重构 实现 写 迁移 提交 格式化 补丁`,
  RUN: `run ran test suite build compile lint linter execute reproduce benchmark deploy ci green install formatter
    运行 跑 测试 用例 构建 编译 执行 复现 部署 压测`,
  FAULT: `bug issue problem defect error fail crash leak wrong race overflow vulnerability finding found find throw null broken
    问题 缺陷 错误 漏洞 崩溃 泄漏 失败 发现 溢出 异常 导致`,
  PROGRAM: `function method loop parser loader handler endpoint request user query row record field value input cache server client
    job worker return call buffer byte string key message page it
    函数 方法 循环 接口 请求 用户 查询 记录 字段 返回 输入 缓存 器 调用 数据 读取 只读 日志 订单 会 校验 参数`,
  WOULD: `should must please recommend suggest will would if unless when before need ensure let you someone say claim
    建议 请 应该 应 需要 如果 若 务必 将 可以 打算 计划 你 最好`,
  EARLIER: "earlier initially originally previously plan 起初 最初 一开始 之前 上回 原本 本来",
  PAST: "was were been had did have has done now 了 已 已经 过",
};
