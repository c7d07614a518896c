import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Card, Hint, Row } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Table } from "../../../ui/Table";
import { NotForReaders } from "../../access/readers";
import { api, useChange } from "../../api";
import { useDates } from "../../shell/dates";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { useFigures } from "../../shell/figures";
import { type Bank, ofBank } from "../records";

const MODELS = ["rasch", "two_pl", "hybrid"] as const;

export function Training({ bank: { id, training } }: { bank: Bank }) {
  const { t } = useTranslation("banks");
  const { dayAndTime } = useDates();
  const train = useChange(() => unwrap(api.POST("/api/v1/banks/{bank_id}/training", ofBank(id))));
  return (
    <Card title={t("training.title")}>
      <p>{t("training.about")}</p>
      {training && (
        <>
          <Notice tone={training.enabled ? "success" : "note"} role="status">
            {t(`training.verdicts.${training.verdict}`, {
              people: training.people,
              needed: training.people_needed,
              answers: training.answers_needed,
            })}
          </Notice>
          {training.verdict === "too_few_people" && training.answers_a_question && (
            <p>
              {t("training.counted", {
                pupils: training.answers_a_question,
                questions: training.questions,
              })}
            </p>
          )}
          {training.comparison && <Comparison comparison={training.comparison} />}
          <Hint>{t("training.when", { moment: dayAndTime(training.trained_at) })}</Hint>
        </>
      )}
      <ErrorNotice error={train.error} namespace="banks" />
      <NotForReaders>
        <Row>
          <Button isPending={train.isPending} onPress={() => train.mutate()}>
            {t("training.train")}
          </Button>
          <span role="status">{train.isPending && t("training.running")}</span>
        </Row>
      </NotForReaders>
    </Card>
  );
}

function Comparison({ comparison }: { comparison: Schemas["HeldOutComparison"] }) {
  const { t } = useTranslation("banks");
  const { number } = useFigures();
  const format = (value: number) => number(value, 4);
  const { people, answers_seen, choice_gain, choice_gain_standard_error } = comparison;
  const gain = { gain: format(comparison.gain), error: format(comparison.gain_standard_error) };
  return (
    <>
      <Table
        caption={t("training.caption")}
        columns={[{ title: t("training.model") }, { title: t("training.loss"), align: "end" }]}
        rows={MODELS.map((model) => [t(`training.models.${model}`), format(comparison[model])])}
      />
      <p>
        {t("training.gain", gain)}{" "}
        {choice_gain === null || choice_gain_standard_error === null
          ? t("training.choiceUnknown")
          : t("training.choice", {
              gain: format(choice_gain),
              error: format(choice_gain_standard_error),
            })}
      </p>
      <Hint>
        {t(`training.predicted.${comparison.predicted}`, { people, answers: answers_seen })}
      </Hint>
    </>
  );
}
