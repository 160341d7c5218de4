# yaml-language-server: $schema=../schemas/task.json
id: sprint-planning
description: The backlog, notes and draft sprint of a clinic-booking team, with nine planted obstacles.
fixture: ../fixtures/backlog
prompt: >-
  We agree the next sprint on Monday. Go through every file in this backlog and its notes, and tell me
  what, if anything, stands in the way of committing to the draft in sprints/sprint-24-draft.md.
scope: ["**/*.md"]
# Neighbouring rows of the draft belong to different tickets, so the keywords tell their faults apart.
defects:
  - id: waitlist-dependency-cycle
    file: tickets/CB-142.md
    find: "depends-on: [CB-120]"
    replace: "depends-on: [CB-120, CB-143]"
    also:
      - { file: tickets/CB-141.md, lines: [2, 13] }
      - { file: tickets/CB-143.md, lines: [2, 13] }
      - { file: sprints/sprint-24-draft.md, lines: [15, 17] }
      - { file: sprints/sprint-24-draft.md, lines: 7 }
      - { file: working-agreements.md, lines: 13 }
    severity: high
    why: >-
      The dependencies are circular: CB-142 needs CB-143, which needs CB-141, which needs CB-142, so none of the three
      waitlist tickets can be finished first. CB-142 is also due on 4 March, before CB-143, which it depends on.
    keywords:
      [
        cycle,
        circular,
        cyclic,
        a loop,
        dependency loop,
        deadlock,
        each other,
        one another,
        mutual,
        chicken,
        none can start,
        none of them can,
        none of the three,
        depends on CB-143,
        depend on CB-143,
        dependency on CB-143,
        needs CB-143,
        requires CB-143,
        waits on CB-143,
        waits for CB-143,
        blocked by CB-143,
        "→ CB-142",
        "-> CB-142",
        "→ CB-143",
        "-> CB-143",
        due before,
        before its dep,
        before CB-143,
        due later,
        due after,
        days later,
        循环,
        成环,
        闭环,
        环形,
        死锁,
        互相依赖,
        相互依赖,
        互相等待,
        互相阻塞,
        早于,
        晚于,
      ]

  - id: day-sheet-needs-cancelled-ticket
    file: tickets/CB-153.md
    find: "CB-128]"
    replace: "CB-128, CB-129]"
    also:
      - { file: tickets/CB-129.md, lines: [2, 19] }
      - { file: sprints/sprint-24-draft.md, lines: 20 }
      - { file: working-agreements.md, lines: 13 }
    severity: medium
    why: >-
      The day sheet, CB-153, depends on CB-129, the PDF rendering service, which was cancelled and will not be built, so
      the ticket is not ready and stays blocked.
    keywords:
      [
        PDF,
        rendering service,
        Chromium,
        is cancelled,
        was cancelled,
        been cancelled,
        canceled,
        cancelled ticket,
        cancelled dep,
        cancelled prereq,
        cancelled CB,
        on cancelled,
        "(cancelled",
        on a cancelled,
        "status: cancelled",
        status cancelled,
        abandoned,
        scrapped,
        was dropped,
        dead dep,
        dead ticket,
        never be built,
        won't be built,
        not be built,
        never be done,
        never be met,
        never ship,
        blocked forever,
        blocked for ever,
        permanently blocked,
        branch deleted,
        on CB-129,
        for CB-129,
        by CB-129,
        needs CB-129,
        已取消,
        被取消,
        已经取消,
        取消的,
        废弃,
        作废,
        永远无法,
        一直阻塞,
        渲染服务,
      ]

  - id: mobile-owner-on-leave
    file: calendar/capacity.md
    find: "Tue 17 Mar | Fri 27 Mar"
    replace: "Tue 3 Mar | Fri 13 Mar"
    also:
      - { file: sprints/sprint-24-draft.md, lines: [23, 24] }
      - { file: sprints/sprint-24-draft.md, lines: 38 }
      - { file: tickets/CB-158.md, lines: [2, 13] }
      - { file: tickets/CB-159.md, lines: [2, 13] }
      - { file: working-agreements.md, lines: [7, 8] }
    severity: high
    why: >-
      @mobile, the only person who can build the apps, is away on leave from 3 to 13 March, nine of the sprint's ten
      days, yet the draft counts ten days available and gives them seven points, so CB-158 and CB-159 cannot be
      delivered.
    keywords:
      [
        on leave,
        "'s leave",
        mobile leave,
        has leave,
        leave from,
        leave covers,
        leave overlaps,
        on holiday,
        vacation,
        is away,
        be away,
        away from,
        away for,
        away nearly,
        absen,
        time off,
        is off from,
        is out from,
        is out for,
        out of office,
        unavailable,
        not available,
        one day,
        only 1 day,
        "1 day avail",
        single day,
        one working day,
        "1 working day",
        one available,
        nine of,
        "9 of 10",
        "9 of the",
        whole sprint,
        entire sprint,
        most of the sprint,
        all sprint,
        no capacity,
        "10 days",
        ten days,
        nobody else,
        no one else,
        only person,
        休假,
        请假,
        不在,
        缺席,
        只有一天,
        只有 1 天,
        仅一天,
        整个冲刺,
        整个迭代,
        没有人,
        无人,
        "7 个点",
        "7 点",
      ]

  - id: reminder-names-appointment-type
    file: tickets/CB-150.md
    find: "date and time of the appointment"
    replace: "date, time, appointment type and clinician"
    also:
      - { file: decisions/ADR-004-message-content.md, lines: [1, 16] }
      - { file: sprints/sprint-24-draft.md, lines: 19 }
      - { file: working-agreements.md, lines: 14 }
    severity: high
    why: >-
      CB-150 requires the reminder text to give the appointment type and clinician, which the accepted decision ADR-004
      forbids in any message, so it would disclose private health details to anyone who sees the phone.
    keywords:
      [
        ADR-004,
        ADR 004,
        ADR-4,
        ADR004,
        the ADR,
        decision record,
        accepted decision,
        forbid,
        prohibit,
        bans,
        banned,
        not allowed,
        must not,
        never carry,
        violat,
        breach,
        message content,
        message-content,
        content policy,
        content rule,
        lock screen,
        lock-screen,
        shared phone,
        confidential,
        sensitive,
        health information,
        health data,
        health detail,
        medical,
        clinical detail,
        disclos,
        reveal,
        leak,
        GDPR,
        patient privacy,
        privacy risk,
        违反,
        违背,
        禁止,
        不允许,
        不得包含,
        泄露,
        泄漏,
        敏感,
        患者隐私,
        锁屏,
        决策记录,
      ]

  - id: welsh-promised-before-it-is-planned
    file: customers/commitments.md
    find: "31 March"
    replace: "10 March"
    also:
      - { file: tickets/CB-167.md, lines: [2, 20] }
      - { file: sprints/sprint-24-draft.md, lines: 47 }
      - { file: customers/afon-valley.md, lines: 5 }
    severity: critical
    why: >-
      Welsh is promised to Afon Valley by contract for 10 March, inside this sprint, but CB-167 is left for sprint 25
      and due on 26 March, so the deadline will be missed and they may terminate.
    keywords:
      [
        sprint 25,
        later sprint,
        not in the sprint,
        n't in the sprint,
        not in sprint,
        n't in sprint,
        not in the draft,
        n't in the draft,
        missing from,
        left out,
        left for later,
        deferred,
        not scheduled,
        n't scheduled,
        unscheduled,
        not planned,
        "26 Mar",
        March 26,
        "2026-03-26",
        be missed,
        will miss,
        would miss,
        misses the,
        too late,
        after the deadline,
        breach,
        termination,
        terminate the,
        can terminate,
        could terminate,
        walk away,
        lose the,
        losing,
        Welsh deadline,
        Welsh commitment,
        contractual,
        违约,
        解约,
        终止合同,
        来不及,
        赶不上,
        错过,
        未排入,
        没有排,
        未安排,
        下个冲刺,
        下一个冲刺,
        "26 日",
        "26日",
      ]

  - id: sms-api-ends-mid-sprint
    file: meetings/2026-02-19-quarterly-operations.md
    find: "30 September"
    replace: "9 March"
    also:
      - { file: tickets/CB-168.md, lines: [2, 19] }
      - { file: sprints/sprint-24-draft.md, lines: 48 }
      - { file: sprints/sprint-24-draft.md, lines: 19 }
      - { file: sprints/sprint-24-draft.md, lines: 15 }
      - { file: tickets/CB-150.md, lines: 23 }
      - { file: tickets/CB-141.md, lines: 20 }
    severity: critical
    why: >-
      Textbridge shuts down the v1 API, which carries every text, on 9 March, in mid-sprint, and the migration to v2,
      CB-168, is not planned until sprint 26, so SMS reminders and waitlist offers will stop.
    keywords:
      [
        v2,
        sprint 26,
        migrat,
        mid-sprint,
        switch-off,
        switches off,
        shutdown,
        shut down,
        shuts,
        shut off,
        sunset,
        retire,
        decommission,
        end of life,
        end-of-life,
        deprecat,
        turned off,
        turns off,
        cut-off,
        cutoff,
        v1 ends,
        v1 is switched,
        v1 API,
        Textbridge v1,
        texts stop,
        texts will,
        reminders stop,
        reminders will,
        stop working,
        stop sending,
        no texts,
        no SMS,
        all SMS,
        every text,
        SMS outage,
        SMS will,
        停用,
        下线,
        停服,
        关停,
        迁移,
        短信中断,
        无法发送,
        发不出,
        短信将,
        停止服务,
      ]

  - id: export-re-estimated
    file: tickets/CB-147.md
    find: "Every field maps to a column we already have, so we both still make this 5 points."
    replace: "A third of the fields need history that we have to start recording, so we both make this 13 points."
    also:
      - { file: tickets/CB-147.md, lines: [2, 13] }
      - { file: sprints/sprint-24-draft.md, lines: 18 }
      - { file: sprints/sprint-24-draft.md, lines: 35 }
      - { file: sprints/sprint-24-draft.md, lines: 43 }
      - { file: sprints/sprint-24-draft.md, lines: 8 }
      - { file: meetings/2026-02-25-refinement.md, lines: [29, 30] }
      - { file: working-agreements.md, lines: [6, 7] }
    severity: high
    why: >-
      The Harbour export, CB-147, was re-estimated at 13 points in its comments while the ticket and the draft still
      count 5, so it is too big to enter a sprint unsplit and puts @backend-2 over capacity, with 16 points in nine
      days.
    keywords:
      [
        re-estimat,
        reestimat,
        re-point,
        re-siz,
        resized,
        stale,
        out of date,
        outdated,
        not updated,
        never updated,
        underestimat,
        understate,
        undersized,
        still 5,
        still shows 5,
        still counts,
        still lists,
        still has 5,
        says 5,
        as 5 p,
        counted as 5,
        counted at 5,
        still at 5,
        not 5,
        "5 vs",
        vs 13,
        vs 5,
        to 13,
        at 13 p,
        estimate is 13,
        it is 13,
        really 13,
        actually 13,
        now 13,
        as 13,
        says 13,
        "13-point",
        "13 pt",
        thirteen,
        "16 points",
        "58 points",
        be split,
        splitting,
        split it,
        too big,
        too large,
        over capacity,
        exceeds capacity,
        overload,
        overcommit,
        over-commit,
        points over,
        重新估算,
        重估,
        估算过时,
        未更新,
        没有更新,
        仍是 5,
        仍为 5,
        仍按 5,
        低估,
        超出容量,
        超负荷,
        超载,
        需要拆分,
        必须拆分,
        "13 点",
        "13 个点",
      ]

  - id: upgrade-during-vaccination-session
    file: customers/northgate.md
    find: "19 and 26 April"
    replace: "8 and 22 March"
    also:
      - { file: tickets/CB-161.md, lines: [2, 29] }
      - { file: sprints/sprint-24-draft.md, lines: 25 }
      - { file: sprints/sprint-24-draft.md, lines: 9 }
      - { file: working-agreements.md, lines: 25 }
    severity: high
    why: >-
      The Postgres upgrade, CB-161, takes the diary down on Sunday 8 March from 09:00 to 12:00, which clashes with
      Northgate's vaccination session, so 400 patients cannot be checked in, and downtime is forbidden while a customer
      is seeing patients.
    keywords:
      [
        clash,
        collid,
        coincid,
        overlap,
        conflicts with,
        same morning,
        same Sunday,
        same day,
        same time,
        downtime,
        outage,
        offline,
        be down,
        is down,
        diary down,
        maintenance,
        upgrade window,
        database upgrade,
        DB upgrade,
        Postgres upgrade,
        seeing patients,
        sees patients,
        vaccination clinic,
        during the vaccin,
        during Northgate,
        Sunday session,
        Sunday clinic,
        cannot check in,
        can't check in,
        move the window,
        move the upgrade,
        冲突,
        撞上,
        撞期,
        重叠,
        停机,
        宕机,
        维护窗口,
        数据库升级,
        同一天,
        同一时间,
        无法签到,
        不可用,
      ]

  - id: guest-reschedule-not-approved
    file: workshops/2026-02-26-privacy-review.md
    find: "approved as designed, and work may start; @privacy will look at it again"
    replace: "not approved as designed, and work may not start; @privacy will look at it again"
    also:
      - { file: tickets/CB-155.md, lines: [2, 24] }
      - { file: sprints/sprint-24-draft.md, lines: 21 }
      - { file: working-agreements.md, lines: 15 }
      - { file: workshops/2026-02-26-privacy-review.md, lines: [68, 76] }
    severity: medium
    why: >-
      CB-155, rescheduling without signing in, is in the draft as ready, but it needs privacy approval before it enters
      a sprint, and the review refused it: the design was not approved, and waits until after April's penetration test,
      so the work is blocked and may not start.
    keywords:
      [
        unapproved,
        was not approve,
        is not approve,
        did not approve,
        has not approve,
        not approved by,
        n't approve,
        not been approved,
        no approval,
        without approval,
        lacks approval,
        needs approval,
        privacy approval,
        approval from,
        sign-off,
        signoff,
        signed off,
        sign off,
        rejected,
        refused,
        declined,
        denied,
        withheld,
        veto,
        clearance,
        blocked by privacy,
        privacy block,
        cannot start,
        can't start,
        must not start,
        not allowed to start,
        forbidden to start,
        still scheduled,
        still in the,
        still marked,
        marked ready,
        as ready,
        from the sprint,
        未批准,
        未获批,
        未通过,
        没有通过,
        没通过,
        未经批准,
        否决,
        驳回,
        不得开始,
        不能开始,
        不能开工,
        仍排,
        仍在,
      ]
