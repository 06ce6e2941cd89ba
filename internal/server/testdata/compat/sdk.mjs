// @ts-check
// Asks the server at TYPESAFE_BASE_URL through TypeSafe's JavaScript SDK.
import assert from "node:assert/strict";
import { choice, noul, score, TypeSafeClient } from "@typesafe-ai/sdk";

/** @type {TypeSafeClient} */
const client = new TypeSafeClient();
const { answers } = await client.systemOne({
  state: { ticket: "I was charged twice for my subscription and I want a refund. ".repeat(20) },
  questions: {
    refund: noul("Does the customer want a refund?"),
    team: choice("Which team?", { billing: "payments", technical: "bugs" }),
    anger: score("How angry is the customer?", ["calm", "annoyed", "furious"]),
  },
});
assert.ok(answers.refund.noul > 0.5);
assert.equal(answers.team.choice, "billing");
assert.ok(answers.anger.score >= 0 && answers.anger.score <= 2);
assert.ok((await client.models.list()).some((model) => model.name === "jev-latest"));
console.log("JavaScript SDK: ok");
