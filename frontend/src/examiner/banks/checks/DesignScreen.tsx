import { useSuspenseQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { WholeNumberField } from "../../../ui/Field";
import { Form } from "../../../ui/Form";
import { Card, Columns, Hint } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Switch } from "../../../ui/Switch";
import { useFields } from "../../../ui/useFields";
import { NotForReaders } from "../../access/readers";
import { api, useChange } from "../../api";
import { useLanguage } from "../../shell/language";
import { BankPage } from "../BankPage";
import { DecimalField } from "../fields";
import { readDecimal, writeDecimal } from "../../../i18n/numbers";
import { LENGTH_RANGE, ofBank, useBank, useTopics } from "../records";
import { FoldedSettings } from "../settings/FoldedSettings";
import { changeOf, typedSettings } from "../settings/typed";
import { Designs } from "./Designs";
import { NotRun, Run, whileRunning } from "./Run";

const PATH = "/api/v1/banks/{bank_id}/simulation";

export default function DesignScreen({ id }: { id: string }) {
  const { t } = useTranslation("banks");
  const language = useLanguage();
  const bank = useBank(id);
  const topics = useTopics(id);
  const { data: latest } = useSuspenseQuery({
    queryKey: ["banks", id, "simulation"],
    queryFn: () => unwrap(api.GET(PATH, ofBank(id))),
    refetchInterval: whileRunning,
  });
  const { crowd: last, compare } = latest.request ?? {};
  const [crowd, bindCrowd] = useFields({
    people: String(last?.people ?? 1000),
    mean: writeDecimal(last?.mean ?? 0, language),
    sd: writeDecimal(last?.sd ?? 1, language),
  });
  const [compares, setCompares] = useState(Boolean(compare));
  const [other, bind] = useFields(
    typedSettings({ ...bank, settings: compare ?? bank.settings }, language),
  );
  const start = useChange(() => {
    const [mean, sd] = [crowd.mean, crowd.sd].map((text) => readDecimal(text, language));
    // What this form does not show is the bank's own, as it is now.
    const { policy, model } = bank.settings;
    const settings = { ...changeOf(other, topics, language).settings, policy, model };
    const body = {
      crowd: { people: Number(crowd.people), mean, sd },
      compare: compares ? settings : null,
    };
    return unwrap(api.PUT(PATH, { ...ofBank(id), body }));
  });
  return (
    <BankPage bank={bank}>
      <NotForReaders>
        <Form onSubmit={() => start.isPending || start.mutate()}>
          <Card>
            <Hint>{t("design.about")}</Hint>
            <Columns>
              <WholeNumberField
                {...bindCrowd("people")}
                min={1}
                max={20_000}
                label={t("design.people")}
                isRequired
              />
              <DecimalField
                {...bindCrowd("mean")}
                range={{ min: -4, max: 4 }}
                label={t("design.mean")}
                isRequired
              />
              <DecimalField
                {...bindCrowd("sd")}
                range={{ min: 0, max: 3 }}
                label={t("design.sd")}
                isRequired
              />
            </Columns>
            <Switch label={t("design.compare")} isSelected={compares} onChange={setCompares} />
            {compares && (
              <>
                <Columns>
                  <WholeNumberField
                    {...bind("longest")}
                    {...LENGTH_RANGE}
                    label={t("settings.longest")}
                    isRequired
                  />
                  {!other.isQuestionnaire && (
                    <DecimalField
                      {...bind("passPercent")}
                      range={{ min: 1, max: 99 }}
                      label={t("settings.passMark")}
                    />
                  )}
                </Columns>
                <FoldedSettings bind={bind} topics={topics} />
              </>
            )}
            <Run
              check={latest}
              label={t("design.start")}
              start={start}
              cancel={() => unwrap(api.DELETE(PATH, ofBank(id)))}
            />
          </Card>
        </Form>
      </NotForReaders>
      {latest.result &&
        latest.ended_at &&
        Date.parse(latest.ended_at) < Date.parse(bank.updated_at) && (
          <Notice tone="caution">{t("design.outdated")}</Notice>
        )}
      <NotRun check={latest} />
      {latest.result && <Designs {...latest.result} />}
    </BankPage>
  );
}
