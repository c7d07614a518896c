/** Each topic's kinds of subject, or whole actions. */
export const TOPICS = {
  all: [],
  testTakers: ["test_taker", "retention"],
  sessions: ["session", "sitting", "observation", "rescoring", "training_plan", "tablet"],
  reports: ["report", "history", "quiz_result", "summary", "assignment.results", "study.summary"],
  downloads: [
    "report.download",
    "report.download_signed",
    "report.fhir",
    "norms.pack",
    "summary.download",
    "session.export",
    "study.export",
    "test_taker.export",
    "bank.export",
    "class.gradebook",
  ],
  accounts: ["user", "invitation", "api_key", "restore"],
  refusals: [
    "user.sign_in_failed",
    "user.code_refused",
    "user.password_refused",
    "user.refresh_token_reused",
  ],
  classes: ["class", "pupil", "assignment"],
  studies: ["study", "participant"],
  instruments: [
    "bank",
    "question",
    "picture",
    "wording",
    "calibration",
    "norms",
    "retest",
    "battery",
    "letterhead",
  ],
  connections: ["webhook", "sign_on", "lms"],
} satisfies Record<string, string[]>;

export interface Filters {
  actor: string;
  subject: string;
  topic: keyof typeof TOPICS;
  firstDay: string;
  lastDay: string;
}

export const NO_FILTERS: Filters = {
  actor: "",
  subject: "",
  topic: "all",
  firstDay: "",
  lastDay: "",
};

/** On this device's clock. A year that is still being typed is no bound yet. */
function midnight(day: string, daysLater: number): string | undefined {
  if (!/^[12]\d{3}-/.test(day)) return undefined;
  const moment = new Date(`${day}T00:00`);
  moment.setDate(moment.getDate() + daysLater);
  return moment.toISOString();
}

export function asQuery({ actor, subject, topic, firstDay, lastDay }: Filters) {
  return {
    actor_id: actor || undefined,
    subject_id: subject || undefined,
    action: TOPICS[topic],
    since: midnight(firstDay, 0),
    before: midnight(lastDay, 1),
  };
}
