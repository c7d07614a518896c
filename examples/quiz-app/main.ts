/* eslint-disable no-console -- this app runs in a terminal */
// Takes a whole quiz as a pupil who always picks the first option, or types 1.
import { type Screen, takeQuiz } from "./device.js";
import { openSession } from "./server.js";

declare const process: { env: Record<string, string | undefined> };

const { SERVER_URL = "http://127.0.0.1:8000", API_KEY, QUIZ } = process.env;
if (!API_KEY || !QUIZ) throw new Error("Set API_KEY, and QUIZ to a published quiz's instrument.");

const firstOrOne = (options: unknown[]) => (options.length > 0 ? { choice: 0 } : { text: "1" });

const screen: Screen = {
  async ask(question) {
    console.log(`${question.number}. ${question.text}`);
    if (question.kind === "ordering")
      return { parts: question.options.map((_, choice) => ({ choice })) };
    if (question.prompts) return { parts: question.prompts.map(() => ({ choice: 0 })) };
    if (question.gaps) return { parts: question.gaps.map(({ options }) => firstOrOne(options)) };
    if (question.kind === "multiple") return { choices: [0] };
    return firstOrOne(question.options);
  },
  tell: (outcome) => console.log(`   ${outcome.verdict}`),
};

const session = await openSession(SERVER_URL, API_KEY, QUIZ, "user-1");
const result = await takeQuiz(SERVER_URL, session, screen);
console.log(`${result.right} of ${result.answered} right. Level: ${result.level}.`);
