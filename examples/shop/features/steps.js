import assert from "node:assert";
import { existsSync, writeFileSync } from "node:fs";
import { Before, Then, When } from "@cucumber/cucumber";

let total = 0;

Before(() => {
  total = 0;
});

When("I add {int} at {int} each", (/** @type {number} */ count, /** @type {number} */ price) => {
  total += count * price;
});

When("the bank is asked", () => {
  const wasAsked = existsSync("bank-was-asked");
  writeFileSync("bank-was-asked", "");
  assert.ok(wasAsked, "the bank is busy");
});

Then("the total is {int}", (/** @type {number} */ expected) => {
  assert.strictEqual(total, expected);
});
