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
    why: CB-142 needs CB-143, which needs CB-141, which needs CB-142, so none of the three waitlist tickets can be finished first.
    keywords:
      [
        cycle,
        circular,
        cyclic,
        dependency loop,
        a loop,
        deadlock,
        each other,
        one another,
        mutual,
        depends on CB-143,
        depend on CB-143,
        dependency on CB-143,
        needs CB-143,
        requires CB-143,
        waits on CB-143,
        "→ CB-142",
        "-> CB-142",
        "→ CB-143",
        "-> CB-143",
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
    why: The day sheet depends on the PDF rendering service, which was cancelled and will not be built.
    keywords:
      [
        CB-129,
        PDF,
        rendering,
        Chromium,
        is cancelled,
        was cancelled,
        been cancelled,
        canceled,
        cancelled ticket,
        cancelled dep,
        cancelled prereq,
        a cancelled,
        abandoned,
        never be built,
        "won't be built",
        branch deleted,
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
    why: The only person who can build the apps is on leave for nine of the ten days, yet the draft counts ten days and gives them seven points.
    keywords:
      [
        on leave,
        "'s leave",
        mobile leave,
        has leave,
        leave from,
        holiday,
        vacation,
        is away,
        absen,
        time off,
        out of office,
        is unavailable,
        one day available,
        one day,
        one working day,
        "1 working day",
        one available,
        "13 Mar",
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
    why: The new reminder must give the appointment type and clinician, which ADR-004 forbids in any text.
    keywords:
      [
        ADR-004,
        ADR 004,
        ADR-4,
        ADR004,
        appointment type,
        type of appointment,
        clinician,
        message content,
        message-content,
        lock screen,
        confidential,
        sensitive detail,
        sensitive information,
        health information,
        clinical detail,
        disclos,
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
    why: Afon Valley may terminate unless Welsh is live by 10 March, but CB-167 is left for sprint 25 and due on 26 March.
    keywords:
      [
        Welsh,
        Afon,
        CB-167,
        bilingual,
        translation,
        terminat,
        "10 March",
        March 10,
        "2026-03-10",
        "26 March",
        March 26,
        "2026-03-26",
        localis,
        localiz,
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
    why: Textbridge turns off the API that carries every text on 9 March, in mid-sprint, and the move to v2 is not planned until sprint 26.
    keywords:
      [
        v1,
        v2,
        CB-168,
        switched off,
        switch-off,
        switches off,
        shutdown,
        shut down,
        shuts,
        sunset,
        retire,
        decommission,
        end of life,
        end-of-life,
        deprecat,
        turned off,
        SMS provider,
        SMS gateway,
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
    why: The owner's final estimate for the Harbour export is 13 points, too big to enter a sprint and beyond their nine days, while the draft still counts 5.
    keywords:
      [
        "13 points",
        "13-point",
        "13 pt",
        thirteen,
        to 13,
        at 13,
        is 13,
        as 13,
        says 13,
        re-estimat,
        reestimat,
        final estimate,
        stale estimate,
        "13 story",
        makes it 13,
        make it 13,
        "13, not",
        resized,
        "16 points",
        "58 points",
        be split,
        splitting,
        field list,
        undersized,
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
    why: The database upgrade takes the diary down on the morning of 8 March, while Northgate is checking in 400 patients for vaccinations.
    keywords:
      [
        vaccin,
        "400 patients",
        seeing patients,
        sees patients,
        downtime,
        maintenance window,
        upgrade window,
        planned outage,
        Sunday outage,
        Sunday session,
        Sunday clinic,
        "8 March",
        March 8,
        "2026-03-08",
        check-in,
        checking in,
        diary offline,
        diary is down,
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
    why: Rescheduling without signing in needs privacy approval before it enters a sprint, and the review withheld it until after April's penetration test.
    keywords:
      [
        approv,
        sign-off,
        signoff,
        signed off,
        sign off,
        penetration,
        pen test,
        pentest,
        pen-test,
        rejected,
        refused,
        declined,
        withheld,
        may not start,
        clearance,
        veto,
      ]
