/** Each published quiz is an instrument of its own, and all share this folder. */
export const isQuiz = (instrument: string) => instrument.startsWith("quiz-");

/** So is each questionnaire that users publish. The UAS, SUS and TAM have their own folders. */
export const isQuestionnaire = (instrument: string) => instrument.startsWith("questionnaire-");

export const isBank = (instrument: string) => isQuiz(instrument) || isQuestionnaire(instrument);

/** The folder, and the namespace of texts, that serves an instrument. */
export const folderOf = (instrument: string) =>
  isBank(instrument) ? instrument.slice(0, instrument.indexOf("-")) : instrument;

export const LEVELS = ["low", "medium", "high"] as const;
export const MODES = ["practice", "exam"] as const;
