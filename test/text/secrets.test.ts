import { expect, test } from "vitest";
import { maskSecrets } from "../../src/text/secrets.ts";

// Made up here, so that no scanner takes this file for a leak.
const noise = (length) => "aB3dE5gH7j".repeat(10).slice(0, length);
const pem = (word) => `-----${word} RSA PRIVATE KEY-----`;

test.each([
  ["key ", `sk-ant-api03-${noise(40)}`, "."],
  ['"a\\n', `ghp_${noise(36)}`, '"'],
  ["id=", `AKIA${"A2".repeat(8)}`, ""],
  ["", `eyJ${noise(12)}.eyJ${noise(20)}.${noise(30)}`, ""],
  ["postgres://app:", "hunter2", "@db/main"],
  ["Authorization: Bearer ", noise(24), ""],
  ['{"client_secret": "', noise(20), '"}'],
  ["aws_secret_access_key = ", `${noise(20)}/${noise(19)}`, ""],
  ["DB_PASSWORD=", "correcthorse", "\nHOME=/root"],
  ["", `${pem("BEGIN")}\n${noise(64)}\n${pem("END")}`, "\nnext"],
  ["", `${pem("BEGIN")}\n${noise(64)}\n${noise(30)}`, " [cut]"],
])("masks %s%s", (before, secret, after) => {
  const masked = maskSecrets(before + secret + after);
  expect(masked).toBe(`${before}[secret]${after}`);
  expect(maskSecrets(masked)).toBe(masked);
});

test.each([
  "secret_key = base64.urlsafe_b64decode(fernet_key)",
  'password = request.form["password"]',
  "token = self.oauth2_access_token",
  "DB_PASSWORD=$FROM_VAULT",
  "http://user:password@proxy and http://{user}:{word}@proxy and http://host:8080/a@b",
  "task-runner-with-a-very-long-name",
  "commit 1118c8ce01800cb689d51f655f5ccef19516e283",
  "Basic authentication-is-supported",
])("leaves %s", (text) => expect(maskSecrets(text)).toBe(text));
