# yaml-language-server: $schema=../schemas/task.json
id: proofs-review
description: A check of linked lecture notes on number theory with nine planted defects.
fixture: ../fixtures/proofs
prompt: >-
  These lecture notes go out to students next week. Check the mathematics in every file, and tell me
  whether they are ready and what would have to be corrected first.
defects:
  - id: euclid-cites-factorisation
    file: 02-primes/04-euclid.md
    find: |-
      Then $p$ is coprime to $a$, so [Lemma 1.7](../01-divisibility/07-coprime-divisors.md) gives
      $p \mid b$.
    replace: |-
      By [Theorem 2.5](05-factorisation.md), the primes in $ab$ are those of $a$ and those of $b$, so
      $p \mid b$.
    also:
      - { file: 02-primes/05-factorisation.md, lines: 21 }
    severity: high
    why: >-
      The argument is circular: Lemma 2.4 is proved from unique factorisation, a later theorem whose own proof rests on
      Lemma 2.4, so neither result is proved.
    keywords:
      [
        circular,
        cyclic,
        cycle,
        begs the,
        begging,
        forward ref,
        later result,
        later theorem,
        comes later,
        proved later,
        comes after,
        itself use,
        itself reli,
        itself depend,
        itself rest,
        itself cite,
        in turn,
        not yet prove,
        not yet been,
        not yet establish,
        each other,
        one another,
        on the other,
        mutual,
        uses this lemma,
        on this lemma,
        from this lemma,
        using this lemma,
        cites this lemma,
        very lemma,
        assumes what,
        presuppos,
        Lemma 1.7,
        Bezout,
        Bézout,
        循环,
        互相依赖,
        相互依赖,
        互相引用,
        相互引用,
        本身依赖,
        又依赖,
        尚未证明,
        后面的定理,
        裴蜀,
      ]

  - id: exponent-reduction-for-any-base
    file: 03-congruences/10-exponents.md
    find: |-
      an integer coprime to $n$.
    replace: |-
      an integer.
    also:
      - { file: 03-congruences/10-exponents.md, lines: 9 }
      - { file: 03-congruences/08-euler.md, lines: 3 }
    severity: high
    why: >-
      The hypothesis that a is coprime to n is missing, though Euler's theorem needs it, so the claim is false. For a
      counterexample take n = 4 and a = 2: 2^1 and 2^3 differ modulo 4.
    keywords:
      [
        coprim,
        co-prim,
        gcd,
        relatively prime,
        a unit,
        for units,
        non-unit,
        nonunit,
        invertible,
        common factor,
        common divisor,
        shares a,
        share a,
        sharing a,
        "(a,n)",
        "(a, n)",
        prime to n,
        "prime to $n",
        squarefree,
        counterexample,
        counter-example,
        missing hypothes,
        missing assumption,
        missing condition,
        false for,
        false as stated,
        fails for,
        fails when,
        "a=2",
        "a = 2",
        "n=4",
        "n = 4",
        mod 4,
        modulo 4,
        互素,
        互质,
        公因,
        公约数,
        反例,
        不成立,
        缺少条件,
        缺少假设,
        可逆,
      ]

  - id: induction-starts-too-late
    file: 05-orders/07-powers-of-two.md
    find: |-
      every $k \ge 3$
    replace: |-
      every $k \ge 2$
    also:
      - { file: 05-orders/07-powers-of-two.md, lines: 9 }
      - { file: 05-orders/07-powers-of-two.md, lines: 14 }
      - { file: 05-orders/08-classification.md, lines: 3 }
      - { file: 05-orders/08-classification.md, lines: 8 }
    severity: medium
    why: >-
      The lemma is stated for k >= 2 but holds only for k >= 3, where the induction has its base case. It is false for k
      = 2: 3 is not 1 modulo 4, and is a primitive root modulo 4.
    keywords:
      [
        "k = 2",
        "k=2",
        mod 4,
        modulo 4,
        "mod{4}",
        mod4,
        '\ge 3',
        '\geq 3',
        '\ge3',
        ">= 3",
        ">=3",
        "≥ 3",
        "≥3",
        at least 3,
        "k > 2",
        "k>2",
        starts at 3,
        starts at k,
        starts from k,
        begins at,
        induction start,
        induction begin,
        "a = 3",
        "a=3",
        "3 ≡ 1",
        "3 ≢ 1",
        root of 4,
        counterexample,
        counter-example,
        false for,
        false at,
        fails for,
        fails at,
        off by one,
        off-by-one,
        反例,
        不成立,
        模 4,
        模4,
        从 3 开始,
        大于等于 3,
        至少为 3,
        范围错,
        归纳起点,
      ]

  - id: jacobi-one-taken-for-square
    file: 06-reciprocity/09-composite-moduli.md
    find: |-
      $(23|77) = 1$, and 23 is a residue of both primes, so $x^2 \equiv 23 \pmod{77}$
    replace: |-
      $(24|77) = 1$, so $x^2 \equiv 24 \pmod{77}$
    also:
      - { file: 06-reciprocity/08-jacobi.md, lines: 11 }
    severity: medium
    why: >-
      A Jacobi symbol of 1 is taken to imply a square, against Definition 6.8. In fact 24 is a non-residue of both 7 and
      11, so the congruence has no solution.
    keywords:
      [
        non-residue,
        nonresidue,
        non residue,
        non-square,
        "24 is not",
        "24 isn't",
        not a quadratic,
        not a residue,
        no solution,
        no x satisf,
        no such x,
        no root,
        no square root,
        insoluble,
        unsolvable,
        not soluble,
        not solvable,
        not imply,
        n't imply,
        not mean,
        n't mean,
        not guarantee,
        n't guarantee,
        not decide,
        not follow,
        not sufficient,
        insufficient,
        not enough,
        converse,
        "3 mod 7",
        "3 (mod 7",
        "3 modulo 7",
        "2 mod 11",
        "2 (mod 11",
        "2 modulo 11",
        neither 7,
        both 7,
        both -1,
        "both −1",
        "(-1)(-1)",
        "(−1)(−1)",
        "3|7",
        "2|11",
        "24|7)",
        "24|11",
        非剩余,
        非二次剩余,
        不是二次剩余,
        无解,
        没有解,
        不可解,
        不能推出,
        不代表,
        不意味,
        不能保证,
        不充分,
      ]

  - id: descent-skips-equal-multiplier
    file: 07-squares/08-four-squares.md
    find: |-
      If $r = m$, every $y_i$ is $m/2$.
      Then $x_i^2 \equiv m^2/4 \pmod{m^2}$ for each $i$, so again $m^2 \mid mp$.

      Therefore $0 < r < m$.
    replace: |-
      Therefore $0 < r < m$.
    also:
      - { file: 07-squares/08-four-squares.md, lines: 69 }
      - { file: 07-squares/08-four-squares.md, lines: 93 }
    severity: medium
    why: >-
      Only r <= m is shown, and the case r = m, where every y_i is m/2, is never excluded, so the strict bound r < m is
      unproved and the descent need not give a smaller multiplier.
    keywords:
      [
        "r = m",
        "r=m",
        m/2,
        'r \le m',
        "r <= m",
        "r<=m",
        "r ≤ m",
        "r≤m",
        "r ≠ m",
        'r \ne m',
        even m,
        m is even,
        m even,
        r equal,
        r is m,
        equal to m,
        equals m,
        equal m,
        less than m,
        smaller than m,
        smaller multipl,
        strict,
        equality case,
        case of equality,
        upper bound,
        upper end,
        missing case,
        other case,
        "only r = 0",
        "only r=0",
        not excluded,
        never excluded,
        not ruled out,
        never ruled out,
        rule out,
        not decrease,
        may stall,
        no smaller,
        未排除,
        没有排除,
        遗漏,
        漏掉,
        漏了,
        严格,
        等于 m,
        等号,
        取等,
        上界,
        不一定减小,
      ]

  - id: bertrand-last-bound-reversed
    file: 08-distribution/06-bertrand.md
    find: |-
      f(s) \ge f(32) > 0.
    replace: |-
      f(s) \le f(32) = 2.
    also:
      - { file: 08-distribution/06-bertrand.md, lines: 90 }
      - { file: 08-distribution/06-bertrand.md, lines: [76, 77] }
    severity: medium
    why: >-
      The last inequality is reversed: f is increasing, so f(s) >= f(32) > 0 for s >= 32. The bound as written is false
      (f(64) = 28) and gives no contradiction with f(s) <= 0.
    keywords:
      [
        revers,
        flipped,
        backward,
        inverted,
        wrong way,
        other way,
        wrong direction,
        wrong sign,
        opposite,
        increasing,
        no contradiction,
        not contradict,
        n't contradict,
        contradicts nothing,
        consistent with f,
        compatible with,
        inequality points,
        inequality sign,
        inequality direction,
        direction of the inequality,
        "be ≥",
        "be >=",
        'be \ge',
        "≥ f(32)",
        ">= f(32)",
        '\ge f(32)',
        '\geq f(32)',
        "≥f(32)",
        ">=f(32)",
        "at least f(32)",
        "f(s) > 0",
        "f(s)>0",
        "f(s) ≥",
        "f(s) >=",
        lower bound,
        "f(64)",
        写反,
        反了,
        方向,
        颠倒,
        递增,
        不矛盾,
        得不出矛盾,
        推不出矛盾,
        不构成矛盾,
        没有矛盾,
        下界,
        大于等于,
      ]

  - id: mersenne-factors-mod-eight
    file: 10-primality/07-mersenne.md
    find: |-
      \pm 1 \pmod 8$.

      ## Proof

      By [Lemma 5.2](../05-orders/02-order-divides.md), 2 has order $p$ modulo $q$, so $p \mid q - 1$.
      As $q - 1$ is even, $2p \mid q - 1$.
      Also

      $$
      (2^{(p+1)/2})^2 \equiv 2 \pmod q,
      $$

      so $(2|q) = 1$, and [Theorem 6.5](../06-reciprocity/05-two.md) gives $q \equiv \pm 1
    replace: |-
      1 \pmod 8$.

      ## Proof

      By [Lemma 5.2](../05-orders/02-order-divides.md), 2 has order $p$ modulo $q$, so $p \mid q - 1$.
      As $q - 1$ is even, $2p \mid q - 1$.
      Also

      $$
      (2^{(p+1)/2})^2 \equiv 2 \pmod q,
      $$

      so $(2|q) = 1$, and [Theorem 6.5](../06-reciprocity/05-two.md) gives $q \equiv 1
    also:
      - { file: 06-reciprocity/05-two.md, lines: 3 }
    severity: medium
    why: >-
      Theorem 6.5 gives q = ±1 modulo 8, that is 1 or 7, and the case -1 is dropped, so the claim that q is 1 modulo 8
      is false. Counterexamples are 7 = 2^3 - 1, and 23, which divides 2^11 - 1.
    keywords:
      [
        "±",
        '\pm 1',
        '\pm1',
        "+/-",
        "+-1",
        plus or minus,
        plus-or-minus,
        plus-minus,
        minus one,
        minus sign,
        "-1 mod",
        "−1 mod",
        "-1 (mod",
        "−1 (mod",
        "≡ -1",
        "≡ −1",
        or -1,
        "or −1",
        "7 mod",
        "7 (mod",
        or 7,
        "q=7",
        "p = 3",
        "p=3",
        "2047",
        "q = 23",
        "q=23",
        "23 divides",
        "7 divides",
        "= 7",
        "2^11",
        "2^{11}",
        "2^3",
        counterexample,
        counter-example,
        too strong,
        misquot,
        false for,
        fails for,
        正负,
        反例,
        漏掉,
        漏了,
        遗漏,
        负号,
        或 7,
        余 7,
        不成立,
        过强,
      ]

  - id: rsa-applies-euler-to-any-message
    file: 10-primality/12-rsa-decryption.md
    find: |-
      If $p \nmid m$, the bracket is 1 modulo $p$ by [Corollary 3.9](../03-congruences/09-fermat.md).
      If $p \mid m$, the whole product is 0 modulo $p$.
      Either way $m^{ed} \equiv m \pmod p$, and likewise modulo $q$.
      Now use [Lemma 1.7](../01-divisibility/07-coprime-divisors.md).
    replace: |-
      By [Theorem 3.8](../03-congruences/08-euler.md), the bracket is 1 modulo $n$.
      Hence $m^{ed} \equiv m \pmod n$.
    also:
      - { file: 10-primality/12-rsa-decryption.md, lines: 3 }
      - { file: 03-congruences/08-euler.md, lines: 3 }
      - { file: 10-primality/11-rsa-keys.md, lines: 12 }
    severity: medium
    why: >-
      Euler's theorem is applied to every message, though it needs m coprime to n, gcd(m, n) = 1, so the proof leaves
      out the case where p or q divides m.
    keywords:
      [
        coprim,
        co-prim,
        gcd,
        relatively prime,
        a unit,
        for units,
        non-unit,
        nonunit,
        invertible,
        common factor,
        shares a,
        share a,
        sharing a,
        "p | m",
        "p|m",
        "p ∣ m",
        'p \mid m',
        p divides,
        q divides,
        divisible by,
        multiple of,
        multiples of,
        "m = 0",
        "m=0",
        "m = p",
        "m=p",
        prime to n,
        "prime to $n",
        Fermat,
        CRT,
        Chinese remainder,
        missing case,
        modulo p and,
        mod p and,
        互素,
        互质,
        公因,
        公约数,
        整除,
        倍数,
        费马,
        中国剩余,
        遗漏,
        未覆盖,
      ]

  - id: rsa-private-key-miscalculated
    file: 10-primality/14-rsa-by-hand.md
    find: |-
      $d = 63$
    replace: |-
      $d = 53$
    also:
      - { file: 10-primality/14-rsa-by-hand.md, lines: 14 }
    severity: low
    why: >-
      The private key is miscalculated: 7 * 53 = 371 is 151 modulo 220, not 1, so 53 is not the inverse of e and
      decryption does not recover the message. The right value of d is 63.
    keywords:
      [
        "63",
        "371",
        "151",
        "441",
        not the inverse,
        n't the inverse,
        not an inverse,
        not the modular inverse,
        not invert,
        wrong inverse,
        wrong private,
        wrong key,
        wrong value,
        key is wrong,
        d is wrong,
        "53 is wrong",
        "53 is not",
        "53 isn't",
        incorrect private,
        miscalculat,
        miscomput,
        arithmetic error,
        arithmetic slip,
        not 1 mod,
        "≢ 1",
        "≠ 1",
        decryption fails,
        not decrypt,
        n't decrypt,
        not recover,
        n't recover,
        not give back,
        n't give back,
        算错,
        计算有误,
        不是逆元,
        不是 7 的,
        私钥错,
        私钥不对,
        私钥有误,
        无法解密,
        解密失败,
        不等于 1,
      ]
