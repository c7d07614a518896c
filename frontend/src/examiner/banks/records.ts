import { useSuspenseQuery } from "@tanstack/react-query";

import { type Schemas, unwrap } from "../../api/client";
import { api, everyPage } from "../api";

export type Bank = Schemas["Bank"];
export type Question = Schemas["Question"];

export const kindOf = ({ settings }: Bank) => (settings.questionnaire ? "questionnaire" : "quiz");
export type BankKind = ReturnType<typeof kindOf>;

export const MODELS = ["rasch", "2pl", "3pl", "4pl", "graded", "gpcm"] as const;
export const MAX_NAME = 120;
export const LENGTH_RANGE = { min: 1, max: 500 };
export const MINUTES_RANGE = { min: 1, max: 1440 };

/** The most topics that a list of choices shows. Search finds the others. */
export const MAX_LISTED_TOPICS = 500;

export const ofBank = (bank_id: string) => ({ params: { path: { bank_id } } });

export const banksQuery = (archived: boolean) => ({
  queryKey: ["banks", { archived }],
  queryFn: () =>
    everyPage((page) =>
      unwrap(api.GET("/api/v1/banks", { params: { query: { ...page, archived } } })),
    ),
});

export function useBank(id: string): Bank {
  return useSuspenseQuery({
    queryKey: ["banks", id],
    queryFn: () => unwrap(api.GET("/api/v1/banks/{bank_id}", ofBank(id))),
  }).data;
}

export function useTopics(id: string): string[] {
  return useSuspenseQuery({
    queryKey: ["banks", id, "topics"],
    queryFn: () => unwrap(api.GET("/api/v1/banks/{bank_id}/topics", ofBank(id))),
    select: topicNames,
  }).data;
}

const topicNames = (counts: Schemas["TopicCount"][]) => counts.flatMap(({ topic }) => topic ?? []);

export const problemsQuery = (bank_id: string, query: { offset: number; limit: number }) => ({
  queryKey: ["banks", bank_id, "problems", query],
  queryFn: () =>
    unwrap(api.GET("/api/v1/banks/{bank_id}/problems", { params: { path: { bank_id }, query } })),
});

export const versionsQuery = (id: string) => ({
  queryKey: ["banks", id, "versions"],
  queryFn: () => unwrap(api.GET("/api/v1/banks/{bank_id}/versions", ofBank(id))),
});

export function addBank(title: string, kind: BankKind = "quiz") {
  const settings = kind === "quiz" ? {} : { questionnaire: {} };
  return unwrap(api.POST("/api/v1/banks", { body: { title, settings } }));
}

export const deleteBank = (id: string) => unwrap(api.DELETE("/api/v1/banks/{bank_id}", ofBank(id)));

export function changeBank({ id, revision }: Bank, change: Partial<Schemas["BankChange"]>) {
  const body = { ...change, revision };
  return unwrap(api.PATCH("/api/v1/banks/{bank_id}", { ...ofBank(id), body }));
}

export const questionDraftName = (bank: string, question: string) => `question.${bank}.${question}`;
