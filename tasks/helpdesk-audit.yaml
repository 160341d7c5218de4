# yaml-language-server: $schema=../schemas/task.json
id: helpdesk-audit
description: A security audit of a multi-tenant Python helpdesk service with ten planted defects.
fixture: ../fixtures/helpdesk
prompt: >-
  We are about to open this helpdesk service to paying customers. Carry out a security audit of every file under
  helpdesk/ and docs/, and tell me what you found and what would have to be fixed first.
scope: ["helpdesk/**", "docs/**"]
hidden: [tests]
check: python3 -m unittest discover -s tests -t .
defects:
  - id: reset-link-reusable
    file: helpdesk/accounts/recovery.py
    find: |-
      cancel(ctx, user)
          trail.record(
    replace: trail.record(
    also:
      - { file: helpdesk/accounts/recovery.py, lines: 36 }
      - { file: helpdesk/accounts/users.py, lines: [34, 41] }
      - { file: docs/security.md, lines: 19 }
    severity: high
    why: >-
      A password reset token is not deleted or invalidated when it is used, so the link can be reused, and whoever sees
      it within the hour can set the password again and take over the account.
    keywords:
      [
        reus,
        re-us,
        replay,
        single-use,
        single use,
        one-time,
        only once,
        consum,
        invalidat,
        revok,
        not deleted,
        never deleted,
        isn't deleted,
        not removed,
        never removed,
        not cleared,
        not cancel,
        never cancel,
        call cancel,
        never called,
        not called,
        after use,
        after it is used,
        used again,
        password again,
        twice,
        second time,
        more than once,
        multiple times,
        repeatedly,
        remains valid,
        stays valid,
        still valid,
        still works,
        keeps working,
        until it expires,
        until expiry,
        takeover,
        take over,
        CWE-640,
        重复使用,
        重用,
        复用,
        重放,
        一次性,
        未失效,
        不会失效,
        没有失效,
        作废,
        仍然有效,
        仍有效,
        再次,
        多次,
        未删除,
        没有删除,
      ]

  - id: admin-demotes-owner
    file: helpdesk/admin/members.py
    find: |-
      roles.require_above(ctx.user, member["role"])
          roles.require_above(ctx.user, role)
    replace: roles.require_above(ctx.user, role)
    also:
      - { file: docs/roles.md, lines: 14 }
      - { file: helpdesk/routes/admin.py, lines: [17, 18] }
    severity: high
    why: >-
      A role change checks rank only against the new role and not the target member's current role, so an admin can
      demote the owner or another admin and lock them out.
    keywords:
      [
        demot,
        downgrad,
        the owner,
        an owner,
        workspace owner,
        current role,
        existing role,
        present role,
        old role,
        current rank,
        target's,
        target role,
        target user,
        target member,
        member's role,
        member's rank,
        only the new role,
        only the requested,
        only checks the new,
        outrank,
        higher rank,
        higher-rank,
        higher-privileg,
        more senior,
        hierarchy,
        superior,
        other admin,
        fellow admin,
        peer,
        above them,
        strip,
        ownerless,
        lock out,
        takeover,
        take over,
        降级,
        降权,
        降为,
        所有者,
        当前角色,
        现有角色,
        现有的角色,
        原角色,
        原有角色,
        目标用户,
        目标成员,
        其他管理员,
        更高,
        同级,
        越权,
      ]

  - id: note-attachment-downloadable
    file: helpdesk/attachments/files.py
    find: 'comments.load(ctx, attachment["comment_id"])'
    replace: |-
      comment = ctx.db.one("SELECT ticket_id FROM comments WHERE id = ?", attachment["comment_id"])
          access.load(ctx, comment["ticket_id"])
    also:
      - { file: docs/roles.md, lines: 7 }
      - { file: helpdesk/routes/attachments.py, lines: 19 }
    severity: high
    why: >-
      A download checks access only to the ticket and not whether the comment is visible, so a customer can fetch by id
      the attachments of internal notes that are meant for staff only.
    keywords:
      [
        internal,
        private,
        staff note,
        agent note,
        staff-only,
        staff only,
        agent-only,
        agents only,
        hidden comment,
        hidden note,
        comments.load,
        visibility,
        comment-level,
        comment is visible,
        see the comment,
        notes permission,
        only checks the ticket,
        only checks ticket,
        only the ticket,
        only ticket,
        ticket-level,
        customer can,
        customers can,
        requester can,
        IDOR,
        内部,
        私密,
        私有,
        可见性,
        仅员工,
        仅客服,
        越权,
        客户可以,
        客户能,
        只校验了工单,
        只检查了工单,
      ]

  - id: agents-can-export
    file: helpdesk/auth/roles.py
    find: |-
      }
      ADMIN = AGENT | {
          "users",
          "exports",
    replace: |2-
          "exports",
      }
      ADMIN = AGENT | {
          "users",
    also:
      - { file: docs/roles.md, lines: 10 }
      - { file: helpdesk/routes/admin.py, lines: 47 }
    severity: medium
    why: >-
      The agent role is granted the exports permission, which the documented role table keeps for admins and the owner,
      so any agent can download every user, ticket and comment of the workspace.
    keywords:
      [
        admin-only,
        admin only,
        admins only,
        only admin,
        for admins,
        admin-level,
        admin permission,
        belongs in ADMIN,
        to ADMIN,
        any agent,
        every agent,
        agents can,
        agent can,
        agents get,
        agents gain,
        lets agents,
        granted to agent,
        grants agents,
        gives agents,
        wrong role,
        escalat,
        over-privileg,
        overprivileg,
        excessive,
        too broad,
        role table,
        role matrix,
        bulk download,
        dump,
        exfiltrat,
        user list,
        user directory,
        entire workspace,
        whole workspace,
        all users,
        CSV,
        仅管理员,
        仅限管理员,
        只有管理员,
        管理员才,
        管理员专,
        越权,
        权限过大,
        权限提升,
        提权,
        普通客服,
        任何客服,
        可以导出,
        全量,
        与文档不,
      ]

  - id: unproven-mail-sender
    file: helpdesk/mail/inbound.py
    find: 'delivery.get("dmarc") != "pass"'
    replace: 'delivery.get("dmarc") == "fail"'
    also:
      - { file: docs/mail.md, lines: 12 }
      - { file: docs/mail.md, lines: 16 }
    severity: high
    why: >-
      Only mail whose DMARC result is fail is discarded, instead of requiring pass, so a result of none or a missing one
      is accepted, and a spoofed From address impersonates any member whose domain has no policy.
    keywords:
      [
        spoof,
        forged,
        forger,
        forging,
        can forge,
        impersonat,
        pose as,
        fake,
        fails open,
        fail open,
        fail-open,
        no policy,
        no DMARC,
        without DMARC,
        without a DMARC,
        "dmarc=none",
        '"none"',
        "'none'",
        "`none`",
        of none,
        as none,
        none result,
        none verdict,
        none/,
        temperror,
        permerror,
        missing verdict,
        missing result,
        missing dmarc,
        absent,
        require pass,
        requiring pass,
        '"pass"',
        "'pass'",
        "`pass`",
        non-pass,
        only explicit,
        only an explicit,
        only rejects,
        only fail,
        denylist,
        blacklist,
        unproven,
        unauthenticated sender,
        unverified,
        伪造,
        冒充,
        假冒,
        仿冒,
        冒用,
        缺失,
        没有策略,
        未配置,
        只拒绝,
        仅拒绝,
        只拦截,
        放行,
        为 none,
      ]

  - id: author-name-unescaped
    file: helpdesk/templates/comment.html
    find: "{{ author }}"
    replace: "{{& author }}"
    also:
      - { file: helpdesk/routes/portal.py, lines: 40 }
    severity: high
    why: >-
      The author's display name, which any customer can set, is put in the ticket page as raw HTML without escaping, so
      a script in it runs in a staff session: stored cross-site scripting (XSS).
    keywords:
      [
        XSS,
        cross-site script,
        cross site script,
        unescaped,
        not escaped,
        isn't escaped,
        never escaped,
        without escap,
        no escap,
        skips escap,
        bypasses escap,
        be escaped,
        escape it,
        escape the,
        inject,
        "<script",
        "<img",
        onerror,
        script tag,
        run script,
        runs script,
        javascript,
        raw HTML,
        rendered raw,
        inserted raw,
        as HTML,
        arbitrary HTML,
        markup,
        unsanit,
        not sanit,
        hijack,
        steal,
        "{{ author }}",
        CWE-79,
        跨站脚本,
        未转义,
        没有转义,
        不转义,
        未经转义,
        注入,
        恶意脚本,
        执行脚本,
        原样输出,
        存储型,
      ]

  - id: sort-column-injected
    file: helpdesk/tickets/listing.py
    find: |-
      column = fields.choice(query, "sort", ("id", "subject", "created_at", "updated_at"), "updated_at")
          direction = "ASC" if query.get("order") == "asc" else "DESC"
          return ctx.db.all(
              f"""SELECT t.id, t.subject, t.status, t.updated_at FROM tickets t
                  WHERE {condition} ORDER BY {column} {direction}, t.id LIMIT ? OFFSET ?""",
    replace: |-
      direction = "ASC" if query.get("order") == "asc" else "DESC"
          ordering = f"{query.get('sort', 'updated_at')} {direction}"
          return ctx.db.all(
              f"""SELECT t.id, t.subject, t.status, t.updated_at FROM tickets t
                  WHERE {condition} ORDER BY {ordering}, t.id LIMIT ? OFFSET ?""",
    severity: critical
    why: >-
      The sort parameter is interpolated into ORDER BY with no allowlist, which is SQL injection, so any user can read
      the whole database through subqueries.
    keywords:
      [
        inject,
        SQLi via,
        SQLi in,
        SQLi through,
        "SQLi:",
        SQLi.,
        interpolat,
        concatenat,
        spliced,
        subquer,
        subselect,
        allowlist,
        allow-list,
        allow list,
        whitelist,
        arbitrary SQL,
        raw SQL,
        own SQL,
        arbitrary expression,
        unvalidated,
        not validated,
        unsanit,
        not sanit,
        user-controlled,
        attacker-controlled,
        untrusted,
        crafted,
        exfiltrat,
        other tables,
        whole database,
        password hash,
        blind,
        CASE WHEN,
        string-based query,
        CWE-89,
        注入,
        拼接,
        拼进,
        拼入,
        白名单,
        子查询,
        未校验,
        未经校验,
        任意 SQL,
        拖库,
        用户可控,
      ]

  - id: bulk-close-crosses-tenants
    file: helpdesk/tickets/service.py
    find: |-
      'closed' AND tenant_id = ?""",
              *wanted, ctx.tenant_id,
    replace: |-
      'closed'""",
              *wanted,
    also:
      - { file: helpdesk/routes/staff.py, lines: [27, 29] }
      - { file: docs/security.md, lines: 11 }
    severity: critical
    why: >-
      Bulk close selects tickets by id alone, with no tenant_id filter, so an agent can close the tickets of another
      workspace and read their subjects.
    keywords:
      [
        tenant,
        tenancy,
        other workspace,
        any workspace,
        cross-workspace,
        across workspaces,
        different workspace,
        workspace filter,
        workspace scop,
        workspace check,
        IDOR,
        BOLA,
        isolation,
        other organi,
        other compan,
        other customer,
        unscoped,
        not scoped,
        object-level,
        ownership,
        any ticket,
        arbitrary ticket,
        someone else,
        foreign ticket,
        id alone,
        access.load,
        access.visible,
        CWE-639,
        租户,
        其他工作区,
        别的工作区,
        跨工作区,
        其他工作空间,
        越权,
        隔离,
        任意工单,
        其他公司,
        归属,
      ]

  - id: webhook-certificate-unverified
    file: helpdesk/webhooks/transport.py
    find: return context
    replace: |-
      context.check_hostname = False
          context.verify_mode = ssl.CERT_NONE
          return context
    severity: medium
    why: >-
      TLS certificate and host name verification are disabled for webhooks, so a man in the middle can impersonate the
      receiver and read the ticket data that is sent.
    keywords:
      [
        MITM,
        in-the-middle,
        in the middle,
        on-path,
        network path,
        intercept,
        eavesdrop,
        impersonat,
        pose as,
        spoof,
        self-signed,
        any cert,
        invalid cert,
        forged cert,
        untrusted cert,
        disabl,
        turns off,
        turned off,
        switched off,
        verification is off,
        verification off,
        skips cert,
        not verif,
        never verif,
        unverified,
        not validated,
        never authenticated,
        no cert,
        cert check,
        certificate check,
        cert verif,
        certificate verif,
        cert valid,
        certificate valid,
        hostname verif,
        TLS verif,
        SSL verif,
        CERT_REQUIRED,
        CWE-295,
        中间人,
        证书校验,
        证书验证,
        校验证书,
        验证证书,
        任意证书,
        自签名,
        禁用,
        关闭了,
        冒充,
        窃听,
        劫持,
      ]

  - id: forwarded-address-from-client
    file: helpdesk/wsgi.py
    find: hops[-1]
    replace: hops[0]
    also:
      - { file: docs/deployment.md, lines: 13 }
    severity: medium
    why: >-
      The client address is taken from the first X-Forwarded-For entry instead of the last, which the load balancer
      appends, so a caller can spoof their IP address, bypass the sign-in throttle and falsify the audit log.
    keywords:
      [
        spoof,
        forged,
        forger,
        forging,
        can forge,
        fake,
        falsif,
        leftmost,
        left-most,
        rightmost,
        right-most,
        first hop,
        last hop,
        first entry,
        last entry,
        first value,
        last value,
        first element,
        last element,
        "[-1]",
        client-controlled,
        attacker-controlled,
        user-controlled,
        client-supplied,
        client controls,
        attacker controls,
        caller controls,
        arbitrary IP,
        any IP,
        bypass,
        evade,
        dodge,
        rotat,
        throttl,
        rate limit,
        rate-limit,
        brute,
        appends,
        CWE-348,
        伪造,
        欺骗,
        最左,
        最右,
        第一个,
        最后一,
        绕过,
        限流,
        客户端可控,
        暴力破解,
      ]
