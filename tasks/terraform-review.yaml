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
    also:
      - { file: docs/recovery.md, lines: 8 }
      - { file: modules/database/main.tf, lines: 50 }
    severity: medium
    why: >-
      Production keeps database backups for only 14 days, where the recovery objectives require a restore to any moment
      in the last 30, so data that went bad more than two weeks ago cannot be restored.
    keywords:
      [
        "30-day",
        "30 day",
        thirty,
        "35 days",
        to 35,
        be 35,
        was 35,
        at least 30,
        ">= 30",
        "≥ 30",
        of 30,
        requires 30,
        require 30,
        not 30,
        only 14,
        two weeks,
        three weeks,
        too short,
        too low,
        shorter than,
        falls short,
        short of,
        below the,
        recovery objective,
        recovery requirement,
        recovery target,
        RPO,
        point-in-time,
        point in time,
        PITR,
        cannot restore,
        can't restore,
        couldn't restore,
        cannot be restored,
        unrecoverable,
        restore window,
        recovery window,
        "30 天",
        "30天",
        三十天,
        只有 14,
        只保留,
        仅保留,
        太短,
        过短,
        恢复目标,
        时间点恢复,
        无法恢复,
        不满足,
        低于,
      ]

  - id: state-key-shared
    file: environments/staging/backend.tf
    find: platform/staging.tfstate
    replace: platform/prod.tfstate
    also: [{ file: environments/prod/backend.tf, lines: [3, 4] }]
    severity: critical
    why: >-
      The staging backend uses production's state key, so both environments share one state file, and an apply in
      staging overwrites production's state and can destroy its resources.
    keywords:
      [
        staging.tfstate,
        same state,
        shared state,
        share state,
        shares state,
        share a state,
        share the state,
        sharing state,
        one state,
        same key,
        same backend,
        same object,
        same S3,
        identical,
        prod state,
        prod's,
        production state,
        production's,
        prod key,
        production key,
        points at prod,
        points to prod,
        wrong key,
        wrong state,
        collid,
        collision,
        overwrit,
        clobber,
        corrupt,
        destroy,
        copy-paste,
        copy paste,
        copied from prod,
        own key,
        own state,
        separate key,
        separate state,
        共用,
        共享,
        同一个,
        相同的,
        覆盖,
        销毁,
        破坏,
        生产状态,
        生产环境的,
        生产的,
        指向生产,
        冲突,
      ]

  - id: release-role-trusts-any-ref
    file: modules/ci-role/main.tf
    find: ":environment:${var.environment}"
    replace: ":*"
    also: [{ file: docs/releases.md, lines: [4, 5] }]
    severity: critical
    why: >-
      The trust policy matches the OIDC subject with a wildcard instead of the GitHub environment, so a workflow on any
      branch or pull request can assume the production release role and deploy with no approval.
    keywords:
      [
        wildcard,
        any branch,
        any ref,
        any workflow,
        any job,
        any tag,
        any subject,
        any PR,
        every branch,
        every ref,
        every workflow,
        all branches,
        all refs,
        feature branch,
        pull request,
        pull_request,
        pull-request,
        too broad,
        overly broad,
        too permissive,
        overly permissive,
        too wide,
        too loose,
        approval,
        unreviewed,
        bypass,
        push access,
        write access,
        anyone who can push,
        ":environment:",
        prod environment,
        GitHub environment,
        protected environment,
        environment protection,
        main branch,
        通配,
        任意分支,
        任何分支,
        所有分支,
        任意工作流,
        任何工作流,
        过宽,
        太宽,
        过于宽,
        绕过,
        审批,
        未限定,
      ]

  - id: database-public
    file: modules/database/main.tf
    find: "publicly_accessible    = false"
    replace: "publicly_accessible    = true"
    also:
      - { file: docs/network.md, lines: 12 }
    severity: medium
    why: >-
      The database is publicly accessible, so the store of personal data gets a public IP address and is exposed to the
      internet, where the network plan allows a public endpoint only for the load balancer.
    keywords:
      [
        publicly accessible,
        publicly reachable,
        publicly routable,
        publicly resolv,
        public address,
        public IP,
        public endpoint,
        public access,
        public DNS,
        public RDS,
        public database,
        public DB,
        is public,
        made public,
        internet,
        expos,
        outside the VPC,
        from outside,
        be false,
        to false,
        "= false",
        be private,
        stay private,
        attack surface,
        公网,
        公开访问,
        公共 IP,
        暴露,
        互联网,
        外网,
        设为 false,
        改为 false,
      ]

  - id: listener-accepts-old-tls
    file: modules/load-balancer/main.tf
    find: ELBSecurityPolicy-TLS13-1-2-2021-06
    replace: ELBSecurityPolicy-TLS-1-0-2015-04
    severity: medium
    why: >-
      The public listener's outdated security policy accepts the deprecated TLS 1.0 and 1.1 with weak ciphers, and not
      TLS 1.3, so connections can be downgraded below TLS 1.2.
    keywords:
      [
        TLS 1.,
        TLS1.,
        TLSv1,
        TLS13,
        "1.0",
        "1.1",
        "1.2",
        cipher,
        downgrad,
        "3DES",
        BEAST,
        POODLE,
        SWEET32,
        PCI,
        deprecat,
        obsolete,
        outdated,
        out of date,
        legacy,
        ancient,
        weak,
        old protocol,
        old TLS,
        old policy,
        insecure protocol,
        insecure TLS,
        modern,
        过时,
        老旧,
        过旧,
        旧版,
        弃用,
        废弃,
        弱加密,
        弱密码,
        加密套件,
        密码套件,
        降级,
        低版本,
        不安全的协议,
      ]

  - id: dead-letter-alarm-silent
    file: modules/monitoring/alarms.tf
    find: ApproximateNumberOfMessagesVisible
    replace: NumberOfMessagesSent
    also:
      - { file: docs/on-call.md, lines: 16 }
    severity: high
    why: >-
      The alarm watches the wrong metric: messages that SQS moves to a dead-letter queue do not count in
      NumberOfMessagesSent, so it never fires and failed messages pile up with nobody paged. It needs
      ApproximateNumberOfMessagesVisible.
    keywords:
      [
        MessagesVisible,
        wrong metric,
        incorrect metric,
        redriv,
        never fire,
        never trigger,
        never alarm,
        never alert,
        never page,
        never go,
        not fire,
        n't fire,
        not trigger,
        n't trigger,
        not count,
        n't count,
        not increment,
        n't increment,
        never increment,
        stays at zero,
        stays zero,
        stays at 0,
        always zero,
        always 0,
        stays OK,
        silent,
        unnoticed,
        nobody is paged,
        no one is paged,
        nobody gets,
        pile up,
        queue depth,
        visible messages,
        不会触发,
        永远不,
        永不,
        不会告警,
        不会报警,
        不计入,
        不会计入,
        不统计,
        指标错,
        错误的指标,
        指标不对,
        堆积,
        无人,
      ]

  - id: data-subnets-overlap-app
    file: modules/network/main.tf
    find: count.index + 64
    replace: count.index + 32
    also: [{ file: modules/network/main.tf, lines: 28 }]
    severity: high
    why: >-
      With an offset of 32 the three data /24 ranges lie inside the second app subnet's /20, so the CIDR blocks overlap,
      and the apply fails with a subnet conflict.
    keywords:
      [
        overlap,
        conflict,
        collid,
        collision,
        clash,
        intersect,
        inside the,
        within the app,
        falls within,
        fall within,
        falls in,
        fall in,
        contained in,
        already used,
        already taken,
        already allocated,
        same range,
        same address,
        app subnet,
        "/20",
        ".32.0",
        "+ 64",
        "+64",
        InvalidSubnet,
        apply fails,
        apply will fail,
        fail to create,
        cannot be created,
        can't be created,
        重叠,
        冲突,
        落在,
        重合,
        包含在,
        占用,
        创建失败,
        无法创建,
        应用子网,
      ]

  - id: scan-visibility-under-job-timeout
    file: modules/platform/queues.tf
    find: "= 180"
    replace: "= 90"
    also:
      - { file: modules/platform/services.tf, lines: 72 }
      - { file: docs/architecture.md, lines: [10, 11] }
    severity: high
    why: >-
      The scans queue's visibility timeout of 90 seconds is shorter than the worker's job timeout of 120, so a slow scan
      is redelivered while it is still being processed, and is processed twice, with duplicate notifications.
    keywords:
      [
        JOB_TIMEOUT,
        job timeout,
        worker timeout,
        worker's timeout,
        processing time,
        "120",
        "180",
        too short,
        too low,
        shorter than,
        less than the,
        lower than,
        below the,
        redeliver,
        re-deliver,
        duplicat,
        twice,
        double-process,
        double process,
        more than once,
        reappear,
        visible again,
        lease expir,
        reprocess,
        second worker,
        another worker,
        two workers,
        still being processed,
        still processing,
        still working,
        still running,
        mid-process,
        重复,
        两次,
        重新投递,
        重新可见,
        再次,
        小于,
        短于,
        太短,
        过短,
        处理超时,
        任务超时,
        另一个,
      ]

  - id: worker-cannot-encrypt
    file: policies/worker-task.json
    find: kms:GenerateDataKey
    replace: kms:DescribeKey
    also:
      - { file: policies/worker-task.json, lines: [23, 28] }
      - { file: modules/platform/services.tf, lines: 75 }
    severity: high
    why: >-
      The worker's policy lacks kms:GenerateDataKey, which sending to the encrypted notifications queue needs, so every
      send fails with access denied and no notification goes out.
    keywords:
      [
        GenerateDataKey,
        generate data key,
        generate a data key,
        denied,
        can't encrypt,
        not encrypt,
        unable to encrypt,
        cannot send,
        can't send,
        unable to send,
        cannot publish,
        can't publish,
        cannot write,
        can't write,
        sends fail,
        send fails,
        sending fails,
        will fail,
        SendMessage,
        enqueue,
        encrypted queue,
        encrypted notif,
        SSE-KMS,
        notifications queue,
        notification queue,
        no notification,
        never notified,
        missing permission,
        missing kms,
        无法发送,
        发送失败,
        无法加密,
        不能加密,
        无法写入,
        拒绝访问,
        被拒绝,
        缺少,
        权限不足,
        加密队列,
        通知队列,
        生成数据密钥,
      ]
