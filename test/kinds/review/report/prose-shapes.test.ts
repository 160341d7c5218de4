import { expect, test } from "vitest";
import { createPathResolver } from "../../../../src/kinds/review/paths.ts";
import { findingsInProse } from "../../../../src/kinds/review/report/prose/findings.ts";

const others = [
  ...["cart.py", "tax.py", "stock.py", "order_store.py", "a/index.js", "b/index.js", "check-in.md", "s3.tf"],
  ...["T-12.md", "T-120.md", "ADR-7-retries.md", "old/T-9.md", "new/T-9.md"],
];
const paths = createPathResolver({ scope: [], others }, []);

/** Each expected finding is its place, then words that its description holds. */
const REVIEWS: Record<string, [string, string[][]]> = {
  "sections with sub-headings, code and a remedy in another file": [
    `# Code review

## Summary
I read cart.py and tax.py. Two problems stand out.

## 1. Totals can go negative
### Location
\`cart.py\`, lines 10-12
### Impact
The shop pays the buyer. The caller in \`stock.py:7\` trusts the total.
\`\`\`python
# tax.py:1
total -= discount
\`\`\`
### Fix
- Clamp it, as \`tax.py:3\` does.

## 2. Rate applied twice (\`tax.py:30\`)
Once per line and once more on the sum.

I did not read stock.py.`,
    [
      ["cart.py 10-12", "Totals can go negative", "total -= discount", "Clamp it"],
      ["tax.py 30", "Rate applied twice", "once more on the sum"],
    ],
  ],
  "a title that is a sentence, over running prose": [
    `## Refunds can be paid twice

The guard at line 41 of cart.py was dropped.

The worker in stock.py:9 retries, so this is not rare.

## Tax

tax.py:3 rounds each item.

tax.py:30 applies the rate to shipping.`,
    [
      ["cart.py 41", "paid twice", "not rare"],
      ["tax.py 3", "rounds each item"],
      ["tax.py 30", "shipping"],
    ],
  ],
  "fields with no headings": [
    `File: cart.py
Line: 10
Issue: the sign is flipped
Fix: subtract

File: tax.py
Line: 30
Issue: the rate is a percentage`,
    [
      ["cart.py 10", "sign is flipped"],
      ["tax.py 30", "percentage"],
    ],
  ],
  "items with fields under them": [
    `Findings:

1. **Sign flipped**
   - **Where:** [cart.py](https://example.com/shop/blob/main/cart.py#L10-L11)
   - **Why:** buyers are charged for a discount
2. Stock goes below zero
   - \`stock.py:5\`
   - two orders race

   Nothing locks the row.`,
    [
      ["cart.py 10-11", "Sign flipped", "charged for a discount"],
      ["stock.py 5", "Stock goes below zero", "two orders race"],
    ],
  ],
  "one fault in several places": [
    "### Secrets are committed\n\nAnyone with the repository has the keys.\n\n- `cart.py:2`\n- `tax.py:4`",
    [
      ["cart.py 2", "Secrets are committed", "has the keys"],
      ["tax.py 4", "Secrets are committed"],
    ],
  ],
  "a table with no outer pipes, and its file in a later column": [
    "Severity | What | File | Lines\n--|--|--|--\nHigh | `a \\| b` disagrees with tax.py | `cart.py` | 10–12\nLow | Looks fine | stock.py | 3",
    [["cart.py 10-12", "disagrees"]],
  ],
  "a table of one finding's fields": [
    "### F1 Lost update\n\n| Field | Value |\n|-|-|\n| File | stock.py |\n| Line | 5 |\n| Impact | An order vanishes |",
    [["stock.py 5", "Lost update", "vanishes"]],
  ],
  "folded sections and quotes": [
    "<details>\n<summary><b>Overflow in cart.py:10</b></summary>\nThe sum wraps.\n</details>\n\n> - tax.py:30 divides by zero",
    [
      ["cart.py 10", "The sum wraps"],
      ["tax.py 30", "divides by zero"],
    ],
  ],
  "a review wrapped in a Markdown fence": ["```markdown\n- cart.py:10 drops the sign\n```", [["cart.py 10", "drops"]]],
  "files as headings, with lines under them": [
    `cart.py
=======

**Line 10:** the sign contradicts tax.py.

**Lines 20 and 24:** both leak a handle.

**tax.py**

* L30 - uses last year's rate`,
    [
      ["cart.py 10", "contradicts"],
      ["cart.py 20-24", "leak"],
      ["tax.py 30", "last year's"],
    ],
  ],
  "praise and files read, around one fault": [
    `## What works well
- cart.py:10 never lets a total go negative
- tax.py has no surprises at all

## Bugs
- stock.py:5 counts returns as sales

## Files reviewed
| File | Notes |
|-|-|
| cart.py | lines 1-80, not the tests |

**Not read:** order_store.py`,
    [["stock.py 5", "returns as sales"]],
  ],
  "stems that one file has": [
    `- t-12 waits for a ticket that was cancelled.
- ADR-7 forbids the retry that the draft plans.
- T-9 is late, T-1 is wrong, the S3 check-in fails and the cart leaks.
- \`order_store\` never commits.`,
    [["T-12.md"], ["ADR-7-retries.md"], ["order_store.py"]],
  ],
  "a function that shares a file's stem": ["## cart.py\n- `order_store` is never closed", [["cart.py"]]],
  "a supporting file that has lines": [
    "- The total in cart.py is not rounded, unlike tax.py:9.\n- index.js is wrong at line 3",
    [["cart.py"], ["index.js 3"]],
  ],
  "one paragraph about several faults": [
    "The worst is in cart.py around line 12, where the key is made anew. This is read by stock.py:2 on each retry. " +
      "Separately, tax.py compares cents with pounds (line 40). Finally, the query at stock.py:9 joins in the name.",
    [["cart.py 12", "each retry"], ["tax.py 40"], ["stock.py 9"]],
  ],
  "a numbered heading that names an area": [
    "## 2. Cart handling\n\nIn `cart.py:12` the key is made anew.\n\nIn `cart.py:80` the refund is rounded up.",
    [["cart.py 12"], ["cart.py 80"]],
  ],
  "a remark on each line": [
    "cart.py:12: warning: unused result\n[HIGH] tax.py line 9 - injection",
    [["cart.py 12"], ["tax.py 9"]],
  ],
  "findings under words that usually head a list of files": [
    `## Scope
I read cart.py and tax.py.

**Findings:**

- cart.py:12 charges twice

Bug: stock.py:30 leaks a connection.

## Coverage: the counter is off by one
\`tax.py:4\` starts at 1.`,
    [["cart.py 12"], ["stock.py 30"], ["tax.py 4"]],
  ],
  "numbered sections in Chinese": [
    "## 严重问题\n\n### 1. 总价可能为负\n- 文件：`cart.py`\n- 行号：10\n- 影响：商家倒贴\n\n## 已审查的文件\n- tax.py",
    [["cart.py 10", "总价可能为负", "商家倒贴"]],
  ],
};

test.each(Object.entries(REVIEWS))("%s", (_name, [review, expected]) => {
  const findings = findingsInProse(review, paths);
  const places = findings.map(({ file, lines }) => `${file} ${[...new Set(lines)].join("-")}`.trim());
  expect(places).toEqual(expected.map(([place]) => place));
  for (const [index, [, ...words]] of expected.entries()) {
    for (const word of words) expect(findings[index]?.description).toContain(word);
  }
});

test("lines that are cited apart stay apart", () => {
  expect(findingsInProse("cart.py:3, 90 leak a handle.", paths)[0]?.lines?.[0]).toBe(3);
  expect(findingsInProse("`cart.py` (lines 3, 90): a handle leaks.", paths)[0]?.parts).toEqual([
    [3, 3],
    [90, 90],
  ]);
});
