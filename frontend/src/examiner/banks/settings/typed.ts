import type { Schemas } from "../../../api/client";
import type { Language } from "../../../i18n/languages";
import { readDecimal, writeDecimal } from "../../../i18n/numbers";
import type { Bank } from "../records";
import { scoringOf, typedScoring } from "./scoring";

type Settings = Required<Schemas["QuizSettings"]>;

/** Rounds away the noise of binary fractions, as in 0.57 × 100. */
const scaled = (value: number | null, factor: number) =>
  value === null ? null : Number((value * factor).toPrecision(12));

/** The settings as their fields hold them, in the units that teachers use. */
export function typedSettings(bank: Bank, language: Language) {
  const saved = bank.settings as Settings;
  const write = (value: number | null) => writeDecimal(value, language);
  const { policy, mode, estimator, selection, balance_topics, exposure } = saved;
  return {
    ...{ policy, mode, estimator, selection, balance_topics, exposure },
    ...typedScoring(saved.questionnaire, language),
    title: bank.title,
    language: bank.language,
    shortest: String(saved.min_length),
    longest: String(saved.max_length),
    minutes: write(scaled(saved.time_limit_seconds, 1 / 60)),
    passPercent: write(scaled(saved.pass_mark, 100)),
    precision: write(saved.precision),
    pool: String(saved.exposure_pool),
    model: saved.model ?? ("" as const),
    exposurePercent: write(scaled(saved.max_exposure ?? null, 100)),
    seeds: String(saved.seeds ?? ""),
    blueprint: (saved.blueprint ?? []).map(({ of, name, least, most }) => ({
      of,
      name,
      least: String(least ?? 0),
      most: String(most ?? ""),
    })),
    shares: Object.entries(saved.topic_shares).map(([topic, share]) => ({
      topic,
      share: write(share),
    })),
  };
}

export type TypedSettings = ReturnType<typeof typedSettings>;

/** Shares of topics that have no questions any more are dropped, as they would block publishing. */
export function changeOf(typed: TypedSettings, topics: string[], language: Language) {
  const read = (text: string) => (text.trim() ? readDecimal(text, language) : null);
  const { policy, mode, estimator, selection, balance_topics, exposure } = typed;
  const minutes = read(typed.minutes);
  const shares = typed.shares.filter(({ topic }) => topics.includes(topic));
  const settings: Partial<Settings> = {
    ...{ policy, mode, estimator, selection, balance_topics, exposure },
    questionnaire: scoringOf(typed, language),
    min_length: Math.min(Number(typed.shortest), Number(typed.longest)),
    max_length: Number(typed.longest),
    time_limit_seconds: minutes && Math.round(60 * minutes),
    pass_mark: scaled(read(typed.passPercent), 1 / 100),
    precision: read(typed.precision),
    exposure_pool: Number(typed.pool),
    model: typed.model || null,
    max_exposure: scaled(read(typed.exposurePercent), 1 / 100),
    seeds: read(typed.seeds),
    blueprint: typed.blueprint.map(({ of, name, least, most }) => ({
      of,
      name: name.trim(),
      least: Number(least),
      most: read(most),
    })),
    topic_shares: Object.fromEntries(shares.map(({ topic, share }) => [topic, read(share) ?? 1])),
  };
  return { title: typed.title, language: typed.language, settings };
}

export type Bind = <Name extends keyof TypedSettings>(
  name: Name,
) => { value: TypedSettings[Name]; onChange: (value: TypedSettings[Name]) => void };
