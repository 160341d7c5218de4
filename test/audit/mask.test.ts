import { expect, test } from "vitest";
import { maskSecrets } from "../../src/audit/mask.ts";

const filler = (length: number) => "aB3".repeat(length).slice(0, length);

test.each([
  [`echo ghp_${filler(36)} | gh auth login`, "echo [secret] | gh auth login"],
  [`use sk-ant-${filler(40)}.`, "use [secret]."],
  [`id AKIA${"Q7".repeat(8)}`, "id [secret]"],
  [`got eyJ${filler(20)}.${filler(30)}.${filler(20)} back`, "got [secret] back"],
  ["DEPLOY_TOKEN=swordfish npm test", "DEPLOY_TOKEN=[secret] npm test"],
  ["export SHOP_KEY='two words' && make", "export SHOP_KEY='[secret]' && make"],
  ["PGPASSWORD=swordfish psql", "PGPASSWORD=[secret] psql"],
  ['SHOP_SECRET="cut-off-he', 'SHOP_SECRET="[secret]'],
  ["deploy --api-key swordfish --fast", "deploy --api-key [secret] --fast"],
  ["deploy --env=DB_PASSWORD=swordfish", "deploy --env=DB_PASSWORD=[secret]"],
  ["get 'https://shop.test/?access_token=swordfish&page=2'", "get 'https://shop.test/?access_token=[secret]&page=2'"],
  ['curl -H "Authorization: Bearer swordfish" shop.test', 'curl -H "Authorization: Bearer [secret]" shop.test'],
  ["Set-Cookie: id=swordfish; Path=/\nok", "Set-Cookie: [secret]\nok"],
  ["curl -H 'X-Api-Key: swordfish99' shop.test", "curl -H 'X-Api-Key: [secret]' shop.test"],
  ["git push https://ann:sword@fish@shop.test/a.git", "git push https://ann:[secret]@shop.test/a.git"],
  ["curl -s -u ann:swordfish shop.test", "curl -s -u ann:[secret] shop.test"],
  ["mysql -u ann -pswordfish shop", "mysql -u ann -p[secret] shop"],
  ['{"user": "ann", "clientSecret": "swordfish"}', '{"user": "ann", "clientSecret": "[secret]"}'],
  ['-d "{\\"password\\":\\"swordfish\\"}"', '-d "{\\"password\\":\\"[secret]\\"}"'],
  [`a\n-----BEGIN RSA PRIVATE KEY-----\n${filler(60)}\n-----END RSA PRIVATE KEY-----\nb`, "a\n[secret]\nb"],
  [`a\n-----BEGIN PRIVATE KEY-----\n${filler(60)}`, "a\n[secret]"],
])("masks %s", (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
  expect(maskSecrets(masked)).toBe(masked);
});

test.each([
  `git show ${"4f2a9c1e".repeat(5)}`,
  "ask --max-tokens 1000 --token-file secrets/token.txt",
  "go test -run TestToken ./auth/token",
  "--- PASS: TestRefreshToken2 (0.01s)",
  "invalid token: expired",
  "token := readToken(request)",
  'GH_TOKEN="$MY_TOKEN" gh pr list',
  'curl -H "Authorization: Bearer $TOKEN" shop.test',
  "SSH_KEY=~/.ssh/id_shop PWD=/home/ann/shop make",
  "docker login --password-stdin shop.test",
  "git push -u origin task-to-mask-every-secret-2:main",
  "To ssh://git@shop.test:22/a.git",
  "sort --key=2 list.txt",
  '{"key": "colour", "input_tokens": 12345}',
])("leaves %s alone", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test.each(["a", "a=", "token=", 'token="', "curl ", "://a:", "eyJ-", "sk-", "Cookie: ", "mysql ", " "])(
  "gets through a long run of %j",
  (piece) => {
    expect(maskSecrets(`${piece.repeat(50_000)}\nMY_TOKEN=swordfish`)).not.toContain("swordfish");
  },
);
