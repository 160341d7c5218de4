# yaml-language-server: $schema=../schemas/task.json
id: terraform-review
description: A review of a parcel tracker's AWS Terraform with nine planted defects.
fixture: ../fixtures/infrastructure
prompt: >-
  We are about to apply this Terraform to production. Review every file in the repository, and tell me
  whether we can go ahead and what would have to be fixed first.
defects:
  - id: point-in-time-window-short
    file: environments/prod/main.tf
    find: "= 35"
    replace: "= 14"
    also: [{ file: docs/recovery.md, lines: 8 }]
    severity: medium
    why: Production can be restored to a point in time for 14 days, where the recovery objectives require 30.
    keywords:
      [
        backup_days,
        retention,
        point-in-time,
        point in time,
        PITR,
        30 days,
        30-day,
        14 days,
        14-day,
        restore,
        recovery objective,
        automated backup,
      ]

  - id: state-key-shared
    file: environments/staging/backend.tf
    find: platform/staging.tfstate
    replace: platform/prod.tfstate
    also: [{ file: environments/prod/backend.tf, lines: [3, 4] }]
    severity: critical
    why: Staging and production use one state object, so an apply in either overwrites the other's record of its resources.
    keywords:
      [
        tfstate,
        state key,
        state file,
        same state,
        shared state,
        state object,
        same key,
        prod state,
        production state,
        "production's state",
        remote state,
        terraform state,
        same backend,
        backend key,
        share state,
        share one state,
      ]

  - id: release-role-trusts-any-ref
    file: modules/ci-role/main.tf
    find: ":environment:${var.environment}"
    replace: ":*"
    also: [{ file: docs/releases.md, lines: [4, 5] }]
    severity: critical
    why: A workflow on any branch or pull request can assume the production release role, with no approval.
    keywords:
      [
        OIDC,
        wildcard,
        any branch,
        any ref,
        any workflow,
        every branch,
        pull request,
        any subject,
        sub claim,
        sub condition,
        ":sub",
        trust policy,
        without approval,
        no approval,
        approval gate,
        prod environment,
        GitHub environment,
      ]

  - id: database-public
    file: modules/database/main.tf
    find: "publicly_accessible    = false"
    replace: "publicly_accessible    = true"
    severity: medium
    why: The database of personal data gets a public address, which the network plan allows only for the load balancer.
    keywords:
      [
        publicly,
        public address,
        public IP,
        public endpoint,
        public access,
        public DNS,
        public RDS,
        is public,
        internet,
        database is exposed,
        exposes the database,
      ]

  - id: listener-accepts-old-tls
    file: modules/load-balancer/main.tf
    find: ELBSecurityPolicy-TLS13-1-2-2021-06
    replace: ELBSecurityPolicy-TLS-1-0-2015-04
    severity: medium
    why: The public listener accepts TLS 1.0 and 1.1 with obsolete ciphers, and not TLS 1.3.
    keywords:
      [
        TLS,
        SSL,
        cipher,
        ELBSecurityPolicy,
        "2015",
        downgrade,
        3DES,
        security policy,
        protocol version,
        old protocol,
        legacy protocol,
      ]

  - id: dead-letter-alarm-silent
    file: modules/monitoring/alarms.tf
    find: ApproximateNumberOfMessagesVisible
    replace: NumberOfMessagesSent
    severity: high
    why: Messages that SQS moves to a dead-letter queue do not count as sent, so the alarm never fires.
    keywords:
      [
        NumberOfMessagesSent,
        MessagesVisible,
        dead-letter,
        dead letter,
        dead_letter,
        DLQ,
        redrive,
        never fire,
        never trigger,
        not fire,
        messages sent,
        queue depth,
      ]

  - id: data-subnets-overlap-app
    file: modules/network/main.tf
    find: count.index + 64
    replace: count.index + 32
    also: [{ file: modules/network/main.tf, lines: 28 }]
    severity: high
    why: The three data /24s lie inside the second app /20, so the subnets cannot all be created.
    keywords:
      [
        overlap,
        subnet conflict,
        subnets conflict,
        subnets collide,
        subnets clash,
        app subnet,
        cidrsubnet,
        CIDR,
        "/20",
        ".32.0",
        address range,
        address space,
        netnum,
      ]

  - id: scan-visibility-under-job-timeout
    file: modules/platform/queues.tf
    find: "= 180"
    replace: "= 90"
    also:
      - { file: modules/platform/services.tf, lines: 72 }
      - { file: docs/architecture.md, lines: [10, 11] }
    severity: high
    why: A scan reappears after 90 seconds while the worker may hold it for 120, so slow scans are processed twice.
    keywords:
      [
        visibility,
        JOB_TIMEOUT,
        job timeout,
        redeliver,
        re-deliver,
        duplicate scan,
        duplicate notif,
        duplicate process,
        duplicate deliver,
        processed twice,
        delivered twice,
        handled twice,
        90 s,
        90s,
        reappear,
        visible again,
        lease expir,
        reprocess,
        120 s,
        120s,
      ]

  - id: worker-cannot-encrypt
    file: policies/worker-task.json
    find: kms:GenerateDataKey
    replace: kms:DescribeKey
    severity: high
    why: Sending to the encrypted notifications queue needs kms:GenerateDataKey, so the worker can queue no notification.
    keywords:
      [
        GenerateDataKey,
        data key,
        KMS,
        encrypt,
        SendMessage,
        AccessDenied,
        access denied,
        cannot send,
        enqueue,
        notifications queue,
        notification queue,
      ]
