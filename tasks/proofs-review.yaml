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
    why: "Lemma 2.4 is proved from unique factorisation, whose own proof rests on Lemma 2.4."
    keywords:
      [
        "circular",
        "cyclic",
        "begs the",
        "begging",
        "forward ref",
        "later result",
        "later theorem",
        "itself uses",
        "itself relies",
        "itself depends",
        "not yet prove",
        "unique factori",
        "Theorem 2.5",
        "dependency cycle",
        "logical cycle",
        "a cycle",
        "on each other",
        "from each other",
        "cite each other",
        "mutually depend",
        "Lemma 2.4",
        "Lemma 1.7",
        "fundamental theorem",
        "Bezout",
        "Bézout",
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
    why: "The base need no longer be coprime to n, so the claim is false: for n = 4 and a = 2, 2^1 and 2^3 differ modulo 4."
    keywords:
      [
        "coprim",
        "co-prim",
        "gcd",
        "relatively prime",
        "a unit",
        "non-unit",
        "nonunit",
        "invertible",
        "common factor",
        "shares a",
        "share a",
        "(a,n)",
        "(a, n)",
        "prime to n",
        "squarefree",
        "a=2",
        "a = 2",
        "n=4",
        "n = 4",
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
    why: "The claim now covers k = 2, which the induction from k = 3 never reaches and where it is false: 3 is a primitive root modulo 4."
    keywords:
      [
        "k = 2",
        "k=2",
        "k = 3",
        "k=3",
        "mod 4",
        "modulo 4",
        "mod{4}",
        "mod4",
        "\\ge 3",
        "\\geq 3",
        ">= 3",
        ">=3",
        "≥ 3",
        "≥3",
        "induction start",
        "induction begin",
        "k > 2",
        "k>2",
        "\\ge 2",
        "\\geq 2",
        "k >= 2",
        "k>=2",
        "k ≥ 2",
        "k≥2",
        "root of 4",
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
    why: "A Jacobi symbol of 1 is taken to give a square, against Definition 6.8; 24 is a non-residue of both 7 and 11."
    keywords:
      [
        "jacobi",
        "non-residue",
        "nonresidue",
        "non residue",
        "not a square",
        "non-square",
        "not a quadratic",
        "not a residue",
        "no solution",
        "insoluble",
        "unsolvable",
        "not soluble",
        "not solvable",
        "mod 7",
        "modulo 7",
        "mod 11",
        "24|77",
        "24/77",
        "neither 7",
        "both 7",
        "no square root",
        "3|7",
        "2|11",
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
    why: "The case r = m, where every y_i is m/2, is never excluded, so the descent need not give a smaller multiplier."
    keywords:
      [
        "r = m",
        "r=m",
        "r < m",
        "r<m",
        "m/2",
        "r \\le m",
        "r <= m",
        "r<=m",
        "r ≤ m",
        "r≤m",
        "even m",
        "m is even",
        "m even",
        "r equal",
        "r is m",
        "equal to m",
        "equals m",
        "equal m",
        "less than m",
        "smaller than m",
        "smaller multipl",
        "strict inequality",
        "strictly smaller",
        "strictly less",
        "equality case",
        "case of equality",
      ]

  - id: bertrand-last-bound-reversed
    file: 08-distribution/06-bertrand.md
    find: |-
      f(s) \ge f(32) > 0.
    replace: |-
      f(s) \le f(32) = 2.
    also:
      - { file: 08-distribution/06-bertrand.md, lines: 90 }
    severity: medium
    why: "An increasing f has f(s) >= f(32) for s >= 32; the reversed bound is false (f(64) = 28) and contradicts nothing."
    keywords:
      [
        "increasing",
        "f(32)",
        "f(s)",
        "monoton",
        "no contradiction",
        "not contradict",
        "inequality is revers",
        "reversed inequality",
        "inequality is flip",
        "flipped inequality",
        "inequality is backward",
        "inequality points",
        "inequality sign",
        "inequality direction",
        "direction of the inequality",
        "inequality goes",
        "positive derivative",
        "derivative is positive",
        "be ≥",
        "be >=",
        "be \\ge",
        "lower bound",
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
    why: "Theorem 6.5 gives only q = 1 or 7 modulo 8, so the claim that q is 1 modulo 8 is false: 23 divides 2^11 - 1."
    keywords:
      [
        "mod 8",
        "modulo 8",
        "mod{8}",
        "mod8",
        "±",
        "\\pm",
        "+/-",
        "+-1",
        "plus or minus",
        "q = 7",
        "q=7",
        "2047",
        "q = 23",
        "q=23",
        "1 or 7",
        "8k",
        "23 divides",
        "7 divides",
        "2^11",
        "2^{11}",
        "Theorem 6.5",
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
    why: "Euler's theorem is applied to every message, though it needs gcd(m, n) = 1 and fails for m = p."
    keywords:
      [
        "coprim",
        "co-prim",
        "gcd",
        "relatively prime",
        "a unit",
        "non-unit",
        "nonunit",
        "invertible",
        "common factor",
        "shares a",
        "sharing a",
        "p | m",
        "p|m",
        "p \\mid m",
        "p divides",
        "divisible by p",
        "divisible by $p",
        "divisible by q",
        "divisible by one of",
        "divisible by either",
        "multiple of p",
        "multiple of $p",
        "multiples of p",
        "multiples of $p",
        "multiple of one of",
        "multiple of either",
        "m = 0",
        "m=0",
        "m = p",
        "m=p",
        "prime to n",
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
    why: "7 * 53 = 371 is 151 modulo 220, so 53 is not the inverse of e; the private key is 63."
    keywords:
      [
        "63",
        "371",
        "151",
        "441",
        "private key",
        "private exponent",
        "decryption exponent",
        "mod 220",
        "modulo 220",
        "d = 53",
        "d=53",
        "inverse of 7",
        "inverse of e",
        "modular inverse",
        "not the inverse",
        "not an inverse",
      ]
