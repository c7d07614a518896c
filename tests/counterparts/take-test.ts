// An app on the generated TypeScript client: it gives matrices, and reads the result.
import { AppsApi, Configuration, ReportsApi, SessionsApi } from "./client/index.js";

declare const process: { argv: string[]; stdout: { write(text: string): void } };

const [basePath, key = ""] = process.argv.slice(2);
const callingWith = (token: string) =>
  new Configuration({
    basePath,
    accessToken: (scheme) => (scheme === "signIn" ? `Bearer ${token}` : token),
  });

const [apps, reports] = [new AppsApi(callingWith(key)), new ReportsApi(callingWith(key))];
const newAppSession = {
  userId: "typescript",
  instrument: "matrices",
  ageYears: 30,
  tutorial: false,
};
const { id: sessionId, token } = await apps.openAppSession({ newAppSession });
const device = new SessionsApi(callingWith(token));
let state = await device.getNextItem({ sessionId });
while (state.item) {
  state = (
    await device.submitStep({ sessionId, seq: state.seq, step: { elapsedMs: 9000, choice: 0 } })
  ).next;
}
const changed = (await apps.listAppSessions()).items.find(({ id }) => id === sessionId);
const scores = [(await reports.getReport({ sessionId })).score?.value, changed?.score?.value];
const pdf = await (await reports.getReportPdf({ sessionId })).slice(0, 4).text();
process.stdout.write(JSON.stringify({ id: sessionId, scores, pdf }));
