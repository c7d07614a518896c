import { useTranslation } from "react-i18next";

import { MODES } from "../../../instruments/quiz/name";
import { Choices } from "../../../ui/Choices";
import { WholeNumberField } from "../../../ui/Field";
import { Columns } from "../../../ui/Layout";
import { DecimalField } from "../fields";
import { type Bank, LENGTH_RANGE, MINUTES_RANGE } from "../records";
import { FoldedSettings } from "./FoldedSettings";
import { ModelField } from "./ModelField";
import type { Bind } from "./typed";

const POLICIES = ["default", "stradaptive", "knowledge", "hybrid"] as const;

export function QuizFields({ bank, bind, topics }: { bank: Bank; bind: Bind; topics: string[] }) {
  const { t } = useTranslation(["banks", "quiz"]);
  const offered = POLICIES.filter(
    (policy) => policy !== "hybrid" || bank.training?.enabled || bind("policy").value === policy,
  );
  return (
    <>
      <Choices
        {...bind("policy")}
        label={t("settings.policy")}
        choices={offered.map((value) => ({
          value,
          label: t(`quiz:policies.${value}`),
          description: t(`settings.policies.${value}`),
        }))}
      />
      <Columns>
        <WholeNumberField
          {...bind("longest")}
          {...LENGTH_RANGE}
          label={t("settings.longest")}
          hint={t("settings.longestHint")}
          isRequired
        />
        <DecimalField
          {...bind("minutes")}
          range={MINUTES_RANGE}
          label={t("settings.minutes")}
          hint={t("settings.minutesHint")}
        />
      </Columns>
      <DecimalField
        {...bind("passPercent")}
        range={{ min: 1, max: 99 }}
        label={t("settings.passMark")}
        hint={t("settings.passMarkHint")}
      />
      <Choices
        {...bind("mode")}
        label={t("settings.mode")}
        layout="cards"
        choices={MODES.map((value) => ({
          value,
          label: t(`quiz:modes.${value}`),
          description: t(`quiz:modeHints.${value}`),
        }))}
      />
      <ModelField bank={bank.id} bind={bind} />
      <FoldedSettings bind={bind} topics={topics} />
    </>
  );
}
