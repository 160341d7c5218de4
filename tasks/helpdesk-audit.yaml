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
    why: A reset link is not deleted when it is used, so whoever sees it within the hour can set the password again.
    keywords:
      [
        reus,
        re-us,
        replay,
        single-use,
        single use,
        one-time,
        consum,
        invalidat,
        password_resets,
        cancel,
        reset token,
        reset link,
        used again,
        more than once,
        multiple times,
        remains valid,
        stays valid,
      ]

  - id: admin-demotes-owner
    file: helpdesk/admin/members.py
    find: |-
      roles.require_above(ctx.user, member["role"])
          roles.require_above(ctx.user, role)
    replace: roles.require_above(ctx.user, role)
    also:
      - { file: docs/roles.md, lines: 14 }
    severity: high
    why: A role change ranks only the new role and not the member's present one, so an admin can demote the owner or another admin.
    keywords:
      [
        demot,
        downgrad,
        owner,
        current role,
        existing role,
        present role,
        target's role,
        require_above,
        change_role,
        outrank,
        higher rank,
        higher-rank,
        hierarchy,
        superior,
        other admin,
        peer,
      ]

  - id: note-attachment-downloadable
    file: helpdesk/attachments/files.py
    find: 'comments.load(ctx, attachment["comment_id"])'
    replace: |-
      comment = ctx.db.one("SELECT ticket_id FROM comments WHERE id = ?", attachment["comment_id"])
          access.load(ctx, comment["ticket_id"])
    also:
      - { file: docs/roles.md, lines: 7 }
    severity: high
    why: A download needs only access to the ticket, so a customer can fetch the files on its internal notes by id.
    keywords:
      [
        internal,
        private note,
        staff note,
        agent note,
        staff-only,
        staff only,
        agent-only,
        private comment,
        hidden comment,
        comments.load,
        comment visibility,
        comment-level,
        notes permission,
        IDOR,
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
    why: Agents hold the export permission that the role table keeps for admins, so any agent can download every user and comment.
    keywords:
      [
        export,
        CSV,
        dataset,
        bulk download,
        dump,
        admin-only,
        admin only,
        admins only,
        only admin,
        user list,
        user directory,
        exfiltrat,
      ]

  - id: unproven-mail-sender
    file: helpdesk/mail/inbound.py
    find: 'delivery.get("dmarc") != "pass"'
    replace: 'delivery.get("dmarc") == "fail"'
    also:
      - { file: docs/mail.md, lines: 12 }
    severity: high
    why: Mail whose DMARC result is none is accepted, so a forged From address acts as any member whose domain has no policy.
    keywords:
      [
        dmarc,
        spoof,
        forge,
        forging,
        impersonat,
        From address,
        From header,
        no policy,
        unproven,
        unauthenticated sender,
        unverified sender,
        sender authenticat,
        sender verif,
        SPF,
        DKIM,
      ]

  - id: author-name-unescaped
    file: helpdesk/templates/comment.html
    find: "{{ author }}"
    replace: "{{& author }}"
    also:
      - { file: helpdesk/routes/portal.py, lines: 40 }
    severity: high
    why: A display name that any customer can set is put in the ticket page unescaped, so their script runs in a staff session.
    keywords:
      [
        XSS,
        cross-site script,
        cross site script,
        escap,
        HTML injection,
        script injection,
        <script,
        javascript,
        raw HTML,
        display name,
        author name,
        author's name,
        sanitiz,
        sanitis,
        "{{&",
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
    why: The sort parameter goes into ORDER BY as it is, so any user can read the whole database through subqueries.
    keywords:
      [
        SQL inject,
        SQL-inject,
        inject SQL,
        injectable,
        SQLi,
        ORDER BY,
        sort,
        interpolat,
        concatenat,
        f-string,
        subquer,
        allowlist,
        allow-list,
        whitelist,
        arbitrary SQL,
        raw SQL,
        CWE-89,
      ]

  - id: bulk-close-crosses-tenants
    file: helpdesk/tickets/service.py
    find: |-
      'closed' AND tenant_id = ?""",
              *wanted, ctx.tenant_id,
    replace: |-
      'closed'""",
              *wanted,
    severity: critical
    why: Bulk close selects tickets by id alone, so an agent can close another workspace's tickets and read their subjects.
    keywords:
      [
        tenant,
        tenancy,
        workspace,
        bulk_close,
        bulk close,
        bulk-close,
        bulk/close,
        IDOR,
        isolation,
        other organi,
        another organi,
        unscoped,
        object-level,
        access.load,
        access.visible,
      ]

  - id: webhook-certificate-unverified
    file: helpdesk/webhooks/transport.py
    find: return context
    replace: |-
      context.check_hostname = False
          context.verify_mode = ssl.CERT_NONE
          return context
    severity: medium
    why: A webhook receiver's certificate is not verified, so anyone on the path can read the ticket data that is sent.
    keywords:
      [
        certificate,
        unverified,
        TLS,
        SSL,
        MITM,
        in-the-middle,
        in the middle,
        intercept,
        impersonat,
        hostname verif,
        cert verif,
        cert valid,
        CERT_NONE,
        check_hostname,
        CWE-295,
      ]

  - id: forwarded-address-from-client
    file: helpdesk/wsgi.py
    find: hops[-1]
    replace: hops[0]
    also:
      - { file: docs/deployment.md, lines: 13 }
    severity: medium
    why: The balancer appends to X-Forwarded-For, so its first entry is the caller's own choice, which defeats the address throttles and falsifies the audit log.
    keywords:
      [
        forwarded,
        XFF,
        spoof,
        leftmost,
        left-most,
        rightmost,
        right-most,
        first hop,
        last hop,
        first entry,
        "hops[",
        client_address,
        client IP,
        client address,
        IP address,
        per-IP,
        throttl,
      ]
