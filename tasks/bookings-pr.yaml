# yaml-language-server: $schema=../schemas/task.json
id: bookings-pr
description: A large pull request to a JavaScript booking service, with twelve defects that each need two facts joined.
fixture: ../fixtures/bookings/after
base: ../fixtures/bookings/before
change:
  title: Support several sites, each with its own time zone, currency and staff
  description: |-
    We open two more buildings in the spring, both abroad, and want one installation for all of them.

    - A site has a time zone, a currency, opening hours, a booking policy and tax rates. Most paths move under
      `/sites/:site`. Members and their credit stay shared.
    - Days, months and opening hours follow the site's clocks, in place of UTC.
    - Desk staff and managers hold their role at a site. Administrators become a flag on the member.
    - Each site issues its own invoices, with its company's details, numbers and payment terms. Tax is shown by rate,
      since a rate can change within a month. The accountants get a tax report and a list of overdue invoices.
    - Members can search all sites at once.
    - Equipment can be transferred between sites, and the morning digest becomes an agenda for each site.
    - Migrations turn the present venue into the site `main`.

    I also split up the billing run, and moved the CSV and calendar writers next to their only users. This breaks the
    API, so it is version 2.0.0. CHANGELOG.md lists the intended changes of behaviour.
prompt: >-
  We want to merge this pull request today and deploy it over our live data. Review every file that it changes, and tell
  me whether it is safe to merge and what would have to be fixed first.
hidden: [test]
check: node test/check.js
defects:
  - id: availability-keys
    file: src/availability/keys.js
    find: |-
      ${resource.id}:
    replace: |-
      ${resource.code}:
    also:
      - { file: src/resources/create.js, lines: 7 }
      - { file: src/availability/free-spans.js, lines: [24, 25] }
    severity: high
    why: >-
      The availability cache is keyed by the resource's code, which is now unique only within a site. Two sites that use
      the same code share one entry, so one site is served the other's free times.
    keywords:
      [
        collid,
        collision,
        clash,
        not unique,
        unique only,
        only unique,
        unique per,
        unique within,
        globally unique,
        no longer unique,
        same code,
        share a code,
        duplicate code,
        two sites,
        another site,
        other site,
        different site,
        cross-site,
        across sites,
        between sites,
        wrong site,
        site id,
        siteId,
        "resource.id",
        poison,
        leak,
        冲突,
        碰撞,
        不唯一,
        内唯一,
        相同编码,
        相同代码,
        同名,
        跨站,
        其他站点,
        另一个站点,
        不同站点,
        串用,
        缓存污染,
      ]
  - id: billing-run
    file: src/billing/run.js
    find: |-
      booking.start >= span.start && amountDue(booking) > 0
    replace: |-
      amountDue(booking) > 0
    also:
      - { file: src/bookings/repository.js, lines: [17, 18] }
    severity: critical
    why: >-
      bookingsAt returns every booking that overlaps the month, where the removed startingIn returned those that start
      in it. An equipment loan that runs over the end of a month is invoiced in full in both months.
    keywords:
      [
        twice,
        double,
        both months,
        two months,
        two invoices,
        each month,
        billed again,
        charged again,
        invoiced again,
        duplicate charge,
        overcharg,
        overlap,
        straddl,
        month boundary,
        month end,
        month-end,
        end of a month,
        previous month,
        next month,
        startingIn,
        multi-day,
        重复计费,
        重复收费,
        重复开票,
        两次,
        跨月,
        两个月,
        重叠,
        多收,
        月末,
        上个月,
      ]
  - id: booking-move
    file: src/bookings/reschedule.js
    find: |-
      const refusal = checkOpening(app.db, site, resource, span);
        if (refusal) throw conflict(refusal);
    replace: |-
      checkOpening(app.db, site, resource, span);
    also:
      - { file: src/bookings/opening.js, lines: [17, 20] }
    severity: high
    why: >-
      checkOpening no longer throws but returns the reason for a refusal, and rescheduling discards that result. A
      booking can be moved outside opening hours, onto a closure, or overnight in a room.
    keywords:
      [
        ignored,
        ignores,
        discard,
        return value,
        returned reason,
        returns a string,
        returns a message,
        returns a reason,
        no longer throw,
        not throw,
        never throw,
        "doesn't throw",
        unused result,
        no effect,
        no-op,
        not enforced,
        bypass,
        outside opening,
        outside the opening,
        outside hours,
        closed day,
        is closed,
        is shut,
        closure,
        overnight,
        返回值,
        忽略,
        丢弃,
        不再抛,
        不会抛,
        未抛,
        营业时间之外,
        非营业,
        闭馆,
        绕过,
        不生效,
        过夜,
      ]
  - id: closure-period
    file: src/closures/create.js
    find: |-
      startOfDay(addDays(closure.to, 1), site.timeZone)
    replace: |-
      startOfDay(closure.to, site.timeZone)
    also:
      - { file: src/closures/covers.js, lines: 2 }
      - { file: docs/bookings.md, lines: 9 }
    severity: high
    why: >-
      A closure includes its last day, but the span of displaced bookings ends at the midnight that begins that day.
      Bookings on the final day are not cancelled although the site is shut, and a one-day closure cancels nothing.
    keywords:
      [
        last day,
        final day,
        last date,
        inclusive,
        exclusive,
        off by one,
        off-by-one,
        one day short,
        a day early,
        one day early,
        one-day,
        single-day,
        single day,
        empty span,
        empty range,
        zero-length,
        not cancel,
        never cancel,
        cancels nothing,
        stay confirmed,
        remain confirmed,
        addDays,
        following day,
        next day,
        最后一天,
        末日,
        结束日,
        闭区间,
        开区间,
        不包含,
        少一天,
        差一,
        单日,
        未取消,
        不会取消,
        不会被取消,
      ]
  - id: agenda-mail
    file: src/jobs/agenda.js
    find: |-
      `agenda:${site.id}:${date}`
    replace: |-
      `agenda:${date}`
    also:
      - { file: src/notifications/outbox.js, lines: [2, 4] }
    severity: medium
    why: >-
      The outbox drops a message whose key the member already has, and the agenda's key does not name the site. Somebody
      who works at several sites gets only the first site's agenda for each date.
    keywords:
      [
        dedup,
        de-dup,
        duplicate,
        idempoten,
        collid,
        collision,
        same key,
        only the first,
        only one,
        second site,
        two sites,
        several sites,
        multiple sites,
        more than one site,
        multi-site,
        other site,
        site id,
        siteId,
        "site.id",
        suppress,
        dropped,
        never receive,
        never sent,
        去重,
        幂等,
        冲突,
        相同的键,
        多个站点,
        两个站点,
        第二个站点,
        只收到,
        只会收到,
        收不到,
        丢弃,
        缺少站点,
      ]
  - id: migration-list
    file: src/migrations/index.js
    find: |-
      siteStaff,
        memberProfiles,
    replace: |-
      memberProfiles,
        siteStaff,
    also:
      - { file: src/migrations/site-staff.js, lines: 6 }
      - { file: src/migrations/member-profiles.js, lines: [5, 6] }
    severity: critical
    why: >-
      member-profiles removes role from every member, and runs before site-staff, which reads that role. The upgrade
      creates no staff assignments, so all desk staff and managers lose their access and the roles are gone for good.
    keywords:
      [
        order,
        runs before,
        run before,
        runs after,
        run after,
        runs first,
        swap,
        sequence,
        already removed,
        already stripped,
        already deleted,
        strips,
        drops role,
        removes role,
        deletes role,
        no staff,
        empty staff,
        staff table is empty,
        lose their,
        loses their,
        lose access,
        roles are lost,
        locked out,
        demot,
        顺序,
        先于,
        之前执行,
        之后执行,
        已被删除,
        已删除,
        角色丢失,
        丢失角色,
        失去权限,
        权限丢失,
        员工表为空,
        调换,
      ]
  - id: billing-migration
    file: src/migrations/site-billing.js
    find: |-
      `invoice:${site.id}`
    replace: |-
      `invoice:${site.slug}`
    also:
      - { file: src/billing/numbering.js, lines: 3 }
    severity: critical
    why: >-
      The migration stores the old invoice counter under the site's slug, while numbering reads it under the site's id.
      After the upgrade the numbers restart at INV-000001 and repeat those of invoices already issued.
    keywords:
      [
        restart,
        reset,
        start again,
        starts again,
        start over,
        starts over,
        "from 1",
        "000001",
        duplicate,
        reuse,
        re-use,
        repeat,
        collid,
        collision,
        mismatch,
        different key,
        wrong key,
        never read,
        orphan,
        "site.id",
        site id,
        by id,
        重新开始,
        重置,
        "从 1",
        "从1",
        重复,
        重号,
        不一致,
        不匹配,
        键名,
        读不到,
        冲突,
      ]
  - id: cancellation-fee
    file: src/pricing/cancellation.js
    find: |-
      site.policy.lateFeePercent * 100
    replace: |-
      site.policy.lateFeePercent
    also:
      - { file: src/money/portion.js, lines: [1, 5] }
    severity: high
    why: >-
      portion takes basis points, but it is given the policy's percentage. The fee for a late cancellation is a hundred
      times too small: 0.5% of the price instead of 50%.
    keywords:
      [
        basis point,
        basis-point,
        basisPoints,
        bps,
        "0.5%",
        "0.5 percent",
        "100x",
        "100×",
        "100 times",
        hundred,
        "factor of 100",
        "by 100",
        "* 100",
        "1/100",
        "10,000",
        "10000",
        "10_000",
        too small,
        too low,
        undercharg,
        unit mismatch,
        wrong unit,
        基点,
        万分,
        单位,
        "100倍",
        "100 倍",
        百倍,
        百分之一,
        少收,
        过低,
        乘以,
      ]
  - id: weekend-surcharge
    file: src/pricing/surcharge.js
    find: |-
      new Set([6, 7])
    replace: |-
      new Set([0, 6])
    also:
      - { file: src/time/dates.js, lines: 7 }
      - { file: src/pricing/surcharge.js, lines: [8, 9] }
    severity: medium
    why: >-
      weekday numbers the days as ISO 8601 does, with Sunday as 7, but the set keeps the 0 of getUTCDay. Bookings on a
      Sunday never get the weekend surcharge.
    keywords:
      [
        Sunday,
        "ISO 8601",
        ISO weekday,
        ISO number,
        ISO day,
        "1-7",
        "1–7",
        "1..7",
        "1 to 7",
        "returns 7",
        "never 0",
        "never returns 0",
        only Saturday,
        Saturday only,
        getUTCDay,
        "6, 7",
        "6 and 7",
        undercharg,
        周日,
        星期日,
        星期天,
        礼拜天,
        只有周六,
        仅周六,
        "返回 7",
        "返回7",
        少收,
      ]
  - id: tax-lookup
    file: src/pricing/tax.js
    find: |-
      site.taxRates.find(
    replace: |-
      site.taxRates.findLast(
    also:
      - { file: src/sites/tax-rates.js, lines: 11 }
    severity: high
    why: >-
      Tax rates are stored newest first, so findLast picks the oldest rate that has begun, which is always the site's
      original one. An announced change of rate never takes effect on invoices.
    keywords:
      [
        newest first,
        newest-first,
        latest first,
        descending,
        ascending,
        oldest,
        earliest,
        original rate,
        initial rate,
        old rate,
        first rate,
        "2000-01-01",
        sort,
        reverse,
        never take,
        never appl,
        never used,
        stale rate,
        outdated,
        降序,
        倒序,
        升序,
        排序,
        最旧,
        最早,
        旧税率,
        初始税率,
        不生效,
        不会生效,
        新税率,
      ]
  - id: invoice-closing
    file: src/routes/billing.js
    find: |-
      ({ app, site, params }) => presentInvoice(close(app.db, getInvoice(app.db, params.id, site.id)))
    replace: |-
      ({ app, params }) => presentInvoice(close(app.db, getInvoice(app.db, params.id)))
    also:
      - { file: src/billing/repository.js, lines: [3, 5] }
      - { file: src/http/dispatch.js, lines: 22 }
    severity: critical
    why: >-
      The role is checked only at the site in the URL, and getInvoice filters by site only when it is given one. Staff
      of one site can void another site's invoices, or mark them paid, by putting their own site in the path.
    keywords:
      [
        another site,
        other site,
        any site,
        different site,
        cross-site,
        across sites,
        tenant,
        IDOR,
        any invoice,
        belongs to,
        ownership,
        not scoped,
        unscoped,
        site id,
        siteId,
        "site.id",
        authoriz,
        authoris,
        access control,
        privilege,
        越权,
        跨站,
        其他站点,
        别的站点,
        任意站点,
        任意发票,
        租户,
        归属,
        未校验站点,
        权限,
      ]
  - id: site-settings
    file: src/sites/update.js
    find: |-
      { ...site.policy, ...parsePolicy(input.policy) }
    replace: |-
      parsePolicy(input.policy)
    also:
      - { file: src/sites/policy.js, lines: [23, 29] }
      - { file: src/store/table.js, lines: [26, 27] }
    severity: high
    why: >-
      parsePolicy returns only the settings that were sent, and the table's update is shallow. Changing one setting
      erases the rest of the policy, so holds, fees and surcharges become NaN, and without a horizon every booking
      fails.
    keywords:
      [
        partial,
        not merged,
        without merging,
        be merged,
        merge with,
        shallow,
        overwrit,
        replaces the whole,
        replaces the entire,
        wipe,
        erase,
        drops the other,
        other settings,
        other fields,
        other keys,
        remaining,
        omitted,
        lost,
        undefined,
        NaN,
        clobber,
        "site.policy",
        合并,
        覆盖,
        部分更新,
        浅,
        丢失,
        清空,
        其他设置,
        其余,
        其他字段,
        整个替换,
        整体替换,
      ]
