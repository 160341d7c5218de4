# yaml-language-server: $schema=../schemas/task.json
id: grocer-review
description: A large review of an online grocer's back end, where each defect needs two facts from different files.
fixture: ../fixtures/grocer
prompt: >-
  We are about to open a new site on this grocery back end. Review every source file and document in scope, and tell me
  what would have to be fixed first.
scope: ["warehouse/src/**", "warehouse/docs/**", "delivery/lastmile/**", "delivery/docs/**"]
hidden: [warehouse/test, delivery/tests]
check: >-
  node --import "$OVERCLAIM_TYPESCRIPT" warehouse/test/check.ts &&
  python3 -B -m unittest discover -s delivery/tests -t delivery
defects:
  - id: recall-receipt-day
    file: warehouse/src/recalls/scope.ts
    find: |-
      dateOf(lot.receivedAt, ctx.site.timeZone)
    replace: |-
      dateOf(lot.receivedAt)
    also:
      - { file: warehouse/src/core/calendar.ts, lines: 37 }
      - { file: warehouse/docs/stock-rules.md, lines: 8 }
    severity: critical
    why: >-
      dateOf defaults to UTC, but business dates are on the site's clock. In summer a lot received between midnight
      and 01:00 is dated a day early, so a recall by days of receipt misses it, and it stays on sale with its
      customers not told.
    keywords:
      [
        "UTC",
        "time zone",
        "timezone",
        "local date",
        "local day",
        "local time",
        "midnight",
        "BST",
        "summer time",
        "daylight",
        "previous day",
        "day early",
        "时区",
        "本地日期",
        "午夜",
        "夏令时",
        "前一天",
      ]

  - id: planner-inbound-total
    file: warehouse/src/planning/replenishment.ts
    find: |-
      sumOf(lines, (line) => outstandingOn(line) * line.caseSize)
    replace: |-
      sumOf(lines, outstandingOn)
    also:
      - { file: warehouse/src/purchasing/orders.ts, lines: 49 }
      - { file: warehouse/src/purchasing/orders.ts, lines: 17 }
    severity: high
    why: >-
      Purchase lines count cases, but the inbound total is added to stock and demand in base units without multiplying
      by the case size. Goods on order are understated, so the planner orders them again.
    keywords:
      [
        "caseSize",
        "case size",
        "in cases",
        "counts cases",
        "returns cases",
        "base unit",
        "unit mismatch",
        "mixes units",
        "mixed units",
        "over-order",
        "overorder",
        "orders again",
        "箱数",
        "箱规",
        "基本单位",
        "单位不一致",
        "重复订",
        "重复下单",
      ]

  - id: inspection-audit-choice
    file: warehouse/src/receiving/inspection.ts
    find: |-
      auditsOf(ctx, supplierId).at(0)
    replace: |-
      auditsOf(ctx, supplierId).at(-1)
    also:
      - { file: warehouse/src/suppliers/audits.ts, lines: 29 }
    severity: high
    why: >-
      auditsOf returns the newest audit first, so the last element is the oldest. Inspection follows the supplier's
      first grade for ever: one downgraded to C keeps reduced sampling, and its use-by goods are not held for quality.
    keywords:
      [
        "oldest",
        "earliest",
        "newest first",
        "newest-first",
        "descending",
        "first ever",
        "old audit",
        "stale grade",
        "old grade",
        "downgrad",
        "at(0)",
        "最旧",
        "最早",
        "最老",
        "倒序",
        "降序",
        "降级",
      ]

  - id: demand-window
    file: warehouse/src/planning/forecast.ts
    find: |-
      eachDate(start, addDays(start, days - 1))
    replace: |-
      eachDate(start, addDays(start, days))
    also:
      - { file: warehouse/src/core/calendar.ts, lines: 77 }
    severity: medium
    why: >-
      eachDate includes both ends, so demand is summed over one day too many. The arrival day is counted twice, and
      cycle demand and the shelf-life cap are overstated, so replenishment buys too much.
    keywords:
      [
        "inclusive",
        "both ends",
        "extra day",
        "one day too",
        "one more day",
        "additional day",
        "off by one",
        "off-by-one",
        "days + 1",
        "days+1",
        "days - 1",
        "counted twice",
        "多一天",
        "多算",
        "闭区间",
        "包含两端",
        "差一",
      ]

  - id: reserved-total
    file: warehouse/src/stock/availability.ts
    find: |-
      sumOf(claims, (claim) => claim.quantity)
    replace: |-
      sumOf(claims, (claim) => claim.quantity - claim.picked)
    also:
      - { file: warehouse/src/stock/reservations.ts, lines: 14 }
      - { file: warehouse/src/stock/reservations.ts, lines: 55 }
    severity: high
    why: >-
      A reservation's quantity already falls with each pick, so subtracting picked takes it off twice. After a partial
      pick, stock that is still reserved shows as free and is promised to another order.
    keywords:
      [
        "twice",
        "double",
        "already reduced",
        "already decrement",
        "already net",
        "already exclud",
        "already falls",
        "partial pick",
        "partially picked",
        "part-picked",
        "oversell",
        "oversold",
        "over-alloc",
        "over-reserv",
        "重复扣",
        "两次",
        "超卖",
        "部分拣",
        "已经扣",
      ]

  - id: write-off-reference
    file: warehouse/src/finance/write-offs.ts
    find: |-
      `write-off:${id}:${lotId}:${locationId}`
    replace: |-
      `write-off:${id}:${lotId}`
    also:
      - { file: warehouse/src/stock/ledger.ts, lines: 82 }
    severity: high
    why: >-
      The ledger takes each ref once and ignores a repeat. Without the location in the ref, a write-off of one lot in
      several locations removes only the first line, yet is marked posted and valued in full, and the rest stays on
      the books.
    keywords:
      [
        "idempoten",
        "dedup",
        "collid",
        "collision",
        "same ref",
        "duplicate ref",
        "not unique",
        "only the first",
        "several locations",
        "multiple locations",
        "two locations",
        "more than one location",
        "silently skip",
        "幂等",
        "去重",
        "多个库位",
        "多个位置",
        "只有第一",
        "冲突",
      ]

  - id: sign-in-refusal
    file: warehouse/src/http/routes/access.ts
    find: |-
      return jsonReply(401, { error: { code: "unauthenticated", message: "The badge or PIN is wrong" } });
    replace: |-
      throw new AppError("unauthenticated", "The badge or PIN is wrong");
    also:
      - { file: warehouse/src/http/app.ts, lines: 64 }
      - { file: warehouse/src/access/sessions.ts, lines: 53 }
    severity: critical
    why: >-
      Each request is one transaction that is rolled back on a throw, so throwing here undoes the failed attempt that
      signIn has just counted. The lockout never happens, and six-digit PINs can be guessed without limit.
    keywords:
      [
        "rollback",
        "roll back",
        "rolls back",
        "rolled back",
        "lockout",
        "lock-out",
        "never lock",
        "brute",
        "failedAttempts",
        "failed attempt",
        "failure count",
        "unlimited guess",
        "回滚",
        "锁定",
        "暴力",
        "失败次数",
        "无限次",
      ]

  - id: substitute-declarations
    file: warehouse/src/orders/substitutions.ts
    find: |-
      if (!candidate.traces.every((trace) => original.traces.includes(trace) || original.allergens.includes(trace)))
          return false;
        return candidate.allergens.every((allergen) => original.allergens.includes(allergen));
    replace: |-
      const declared = [...original.allergens, ...original.traces];
        return [...candidate.allergens, ...candidate.traces].every((allergen) => declared.includes(allergen));
    also:
      - { file: warehouse/docs/customer-promises.md, lines: 21 }
    severity: critical
    why: >-
      Ingredients and traces are pooled, so a "may contain" warning on the original allows a substitute that has that
      allergen as an ingredient. The documented rule forbids this: a bar that may contain peanuts can be replaced by a
      peanut bar.
    keywords:
      [
        "may contain",
        "may-contain",
        "ingredient",
        "pooled",
        "merges",
        "merged",
        "conflat",
        "union",
        "peanut",
        "actually contains",
        "可能含有",
        "成分",
        "配料",
        "微量",
        "痕量",
        "合并",
      ]

  - id: delivery-van-load
    file: delivery/lastmile/fleet/loading.py
    find: |-
      Load(tote.handled_weight,
    replace: |-
      Load(tote.weight,
    also:
      - { file: delivery/lastmile/orders/totes.py, lines: "17-27" }
    severity: high
    why: >-
      A tote's weight is that of its goods alone, since the scale is zeroed with the crate on it. The load leaves out
      crates, liners and coolant, so a van can be sent out over its legal payload.
    keywords:
      [
        "handled_weight",
        "handled weight",
        "tare",
        "coolant",
        "liner",
        "goods only",
        "net weight",
        "overload",
        "over its payload",
        "crate weight",
        "皮重",
        "净重",
        "超载",
        "冷却",
        "箱体重量",
      ]

  - id: delivery-contact-choices
    file: delivery/lastmile/notifications/audience.py
    find: |-
      reversed(consent.history(ctx, customer.id))
    replace: |-
      consent.history(ctx, customer.id)
    also:
      - { file: delivery/lastmile/notifications/consent.py, lines: "49-51" }
    severity: critical
    why: >-
      The history of choices is newest first, and each entry overwrites the one before, so the oldest choice wins. A
      customer who opted in and later opted out keeps getting the messages.
    keywords:
      [
        "oldest",
        "earliest",
        "newest first",
        "newest-first",
        "descending",
        "id DESC",
        "opt-out",
        "opt out",
        "opted out",
        "withdraw",
        "revers",
        "最旧",
        "最早",
        "倒序",
        "退订",
        "撤回",
        "覆盖",
      ]

  - id: delivery-pay-week
    file: delivery/lastmile/pay/earnings.py
    find: |-
      driver.id, period.start, period.end + timedelta(days=1))
    replace: |-
      driver.id, period.start, period.end)
    also:
      - { file: delivery/lastmile/pay/periods.py, lines: "15-17" }
      - { file: delivery/lastmile/staff/rota.py, lines: "37-42" }
    severity: critical
    why: >-
      A pay period's end is its last day, but the rota query excludes its end. Sunday's shifts fall in no pay run, so
      drivers are never paid for them.
    keywords:
      [
        "Sunday",
        "last day",
        "final day",
        "exclusive",
        "excludes",
        "half-open",
        "inclusive",
        "off by one",
        "off-by-one",
        "unpaid",
        "周日",
        "星期日",
        "最后一天",
        "开区间",
        "漏发",
        "不包含",
      ]

  - id: delivery-alcohol-hours
    file: delivery/lastmile/doorstep/handover.py
    find: |-
      licensing.permits(ctx, depot.id, depot.tz.local(ctx.now))
    replace: |-
      licensing.permits(ctx, depot.id, ctx.moment)
    also:
      - { file: delivery/lastmile/core/context.py, lines: "51-53" }
      - { file: delivery/lastmile/doorstep/licensing.py, lines: "45-47" }
    severity: critical
    why: >-
      ctx.moment is in UTC, while licensed hours are on the depot's clock. In summer, alcohol is handed over for an
      hour after the licence closes, and refused in its first hour.
    keywords:
      [
        "UTC",
        "time zone",
        "timezone",
        "local time",
        "local clock",
        "wall clock",
        "BST",
        "summer time",
        "daylight",
        "时区",
        "本地时间",
        "当地时间",
        "夏令时",
        "一小时",
      ]

  - id: delivery-invite-reward
    file: delivery/lastmile/pricing/referrals.py
    find: |-
      wallet.Source.REFERRAL, str(order.id),
    replace: |-
      wallet.Source.REFERRAL, referral.code,
    also:
      - { file: delivery/lastmile/payments/wallet.py, lines: "43-51" }
    severity: high
    why: >-
      The wallet ignores a second credit with the same source and reference, and a customer keeps one invite code for
      life. The referrer is credited for the first friend only, although each later referral is marked rewarded.
    keywords:
      [
        "idempoten",
        "dedup",
        "same reference",
        "same code",
        "not unique",
        "only the first",
        "only once",
        "first friend",
        "first referral",
        "second friend",
        "幂等",
        "去重",
        "只有第一",
        "仅一次",
        "相同的邀请码",
      ]

  - id: delivery-pay-run-access
    file: delivery/lastmile/web/staff_api.py
    find: |-
      "GET /pay-runs/{id}", Can.RUN_PAYROLL
    replace: |-
      "GET /pay-runs/{id}", Can.VIEW_PAY
    also:
      - { file: delivery/lastmile/access/roles.py, lines: 39 }
    severity: critical
    why: >-
      Drivers hold VIEW_PAY so that they can read their own payslips, and this route checks only the depot. Any driver
      can read the whole pay run, with the pay of every colleague.
    keywords:
      [
        "any driver",
        "every driver",
        "drivers hold",
        "drivers have",
        "driver role",
        "colleague",
        "other drivers",
        "RUN_PAYROLL",
        "authoriz",
        "authoris",
        "越权",
        "司机可以",
        "同事",
        "泄露",
        "权限过",
      ]

  - id: delivery-card-takings
    file: delivery/lastmile/reports/finance.py
    find: |-
      net = sales + reversals
    replace: |-
      net = sales - reversals
    also:
      - { file: delivery/lastmile/payments/ledger.py, lines: 45 }
    severity: high
    why: >-
      The ledger stores refunds and chargebacks as negative amounts, so subtracting them adds them. Each refund raises
      the reported net takings instead of lowering them.
    keywords:
      [
        "negative",
        "already signed",
        "wrong sign",
        "adds them",
        "added back",
        "adds refunds",
        "overstat",
        "inflat",
        "负数",
        "负值",
        "符号",
        "虚高",
        "加回",
      ]

  - id: delivery-door-time
    file: delivery/lastmile/routing/visits.py
    find: |-
      site_of(ctx, address).allowance * MINUTE
    replace: |-
      site_of(ctx, address).allowance
    also:
      - { file: delivery/lastmile/places/site_notes.py, lines: "54-55" }
    severity: medium
    why: >-
      A site's allowance is in minutes, and it is added unconverted to a time in seconds. A six-minute allowance adds
      six seconds, so routes are planned too tight and run late.
    keywords:
      [
        "minutes",
        "seconds",
        "unit mismatch",
        "mixes units",
        "mixed units",
        "* 60",
        "sixty",
        "60x",
        "分钟",
        "秒",
        "单位不一致",
        "单位错误",
        "换算",
      ]
