import { useNavigate } from "@tanstack/react-router";
import { QrCode, Tablet } from "lucide-react";
import { Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { isBank } from "../../instruments/quiz/name";
import { Button } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { Disclosure } from "../../ui/Disclosure";
import { SelectField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Card, Columns, Hint } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { pluginFor, type StartOptionValues } from "../instrumentPlugin";
import { ErrorNotice } from "../shell/ErrorNotice";
import { LanguageField, useLanguage } from "../shell/language";
import { AgeFields, ageOf, typedAge } from "../test-takers/AgeFields";
import type { TestTaker } from "../test-takers/records";
import { Accommodations } from "./Accommodations";
import { formsForAge, type Instrument, InstrumentIcon, useInstrumentTexts } from "./instruments";
import { LinkDialog } from "./LinkDialog";
import type { Session } from "./records";
import { RespondentField } from "./Respondent";
import styles from "./StartForm.module.css";
import { useStart } from "./useStart";

interface Props {
  taker: TestTaker;
  instruments: Instrument[];
  /** Its language and accommodations are offered again. */
  last: Session | undefined;
}

/** What is left out follows the test-taker's age, or the instrument's own default. */
interface Plan {
  instrument: Instrument | undefined;
  form?: string;
  policy?: string;
  options?: StartOptionValues;
}

// A service that never asks for opinions should not have to say so before every test.
const OFFER_KEY = "halfsplit.offerQuestionnaire";
const INSTRUMENT_KEY = "halfsplit.lastInstrument";

export function StartForm({ taker, instruments, last }: Props) {
  const { t } = useTranslation(["sessions", "questionnaires"]);
  const navigate = useNavigate();
  const textsOf = useInstrumentTexts(instruments.map(({ name }) => name));
  const ownLanguage = useLanguage();
  const start = useStart(taker);
  const usedLast = instruments.find(({ name }) => name === localStorage.getItem(INSTRUMENT_KEY));
  const [plan, setPlan] = useState<Plan>({ instrument: usedLast ?? instruments[0] });
  const [fields, bind] = useFields({
    ...typedAge(taker),
    language: last?.language ?? ownLanguage,
    accommodations: last?.accommodations ?? [],
    tutorial: true,
    offer: localStorage.getItem(OFFER_KEY) !== "false",
  });

  const { instrument, options = {} } = plan;
  if (!instrument) return <Notice>{t("start.noInstruments")}</Notice>;
  const texts = textsOf(instrument.name);
  const { StartOptions, optionsUnder } = pluginFor(instrument.name) ?? {};
  const age = Number(fields.age);
  const needsAge = !isBank(instrument.name);
  const isTest = instrument.family !== "questionnaire";
  const suited = formsForAge(instrument, age);
  const form = plan.form ?? suited[0];
  const policy = plan.policy ?? instrument.policies[0] ?? "";
  const suitsAge = form !== undefined && suited.includes(form);

  const submit = (button: string | undefined) => {
    const { language, tutorial } = fields;
    const choices = { instrument: instrument.name, form, policy, tutorial, language, options };
    const body = {
      ...choices,
      test_taker_id: taker.id,
      ...ageOf(fields),
      accommodations: fields.accommodations,
      offer_questionnaire: fields.offer && isTest,
    };
    localStorage.setItem(OFFER_KEY, String(fields.offer));
    localStorage.setItem(INSTRUMENT_KEY, instrument.name);
    if (!start.isPending) start.mutate({ body, here: button === "here" });
  };

  return (
    <>
      <Form onSubmit={submit}>
        {/* Enter in a field presses the first submit button. It must not hand the device over. */}
        <button type="submit" disabled hidden />
        <Card>
          <Choices
            label={t("start.instrument")}
            layout="cards"
            choices={instruments.map(({ name }) => ({
              value: name,
              label: textsOf(name).name,
              description: textsOf(name).description,
              picture: <InstrumentIcon instrument={name} />,
            }))}
            value={instrument.name}
            onChange={(name) => setPlan({ instrument: instruments.find((it) => it.name === name) })}
          />
          <RespondentField
            instrument={instrument}
            value={options}
            onChange={(changed) => setPlan({ ...plan, options: changed })}
          />
          <Columns>
            <AgeFields
              bind={bind}
              label={t("start.age")}
              hint={t("start.ageHint")}
              isRequired={needsAge}
            />
            <LanguageField {...bind("language")} label={t("start.language")} />
          </Columns>
          <Choices
            label={t("start.form")}
            layout="row"
            choices={instrument.forms.map(({ name }) => ({
              value: name,
              label: texts.form(name),
              description: suited.includes(name) && needsAge && t("start.suitsAge"),
            }))}
            value={form ?? null}
            onChange={(name) => setPlan({ ...plan, form: name === suited[0] ? undefined : name })}
            requiredMessage={t("start.chooseForm")}
          />
          {age > 0 && !suitsAge && (
            <Notice tone="caution" role="status">
              {suited.length > 0 ? t("start.otherForm") : t("start.noForm")}
            </Notice>
          )}
          {Boolean(last?.accommodations?.length) && <Accommodations {...bind("accommodations")} />}
          <Disclosure title={t("start.more")}>
            {!last?.accommodations?.length && <Accommodations {...bind("accommodations")} />}
            <SelectField
              label={t("start.policy")}
              options={instrument.policies.map((value) => ({ value, label: texts.policy(value) }))}
              value={policy}
              onChange={(changed) =>
                setPlan({
                  ...plan,
                  policy: changed,
                  options: optionsUnder?.(changed, options) ?? options,
                })
              }
            />
            {isTest && (
              <>
                <Switch
                  label={t("start.tutorial")}
                  hint={t("start.tutorialHint")}
                  isSelected={fields.tutorial}
                  onChange={bind("tutorial").onChange}
                />
                <Switch
                  label={t("questionnaires:followUp.offer")}
                  hint={t("questionnaires:followUp.offerHint")}
                  isSelected={fields.offer}
                  onChange={bind("offer").onChange}
                />
              </>
            )}
            <Suspense>
              {StartOptions && (
                <StartOptions
                  value={options}
                  policy={policy}
                  onChange={(changed) => setPlan({ ...plan, options: changed })}
                />
              )}
            </Suspense>
          </Disclosure>
        </Card>
        <ErrorNotice error={start.error} namespace="sessions" />
        <StartButtons pending={start.isPending ? start.variables.here : undefined} />
      </Form>
      {start.isSuccess && !start.variables.here && (
        <LinkDialog
          sessionId={start.data.id}
          access={start.data}
          closeLabel={t("link.follow")}
          onClose={() => void navigate({ to: `/sessions/${start.data.id}/report`, replace: true })}
        />
      )}
    </>
  );
}

/** `pending` says, while a start is under way, whether it is on this device. */
function StartButtons({ pending }: { pending: boolean | undefined }) {
  const { t } = useTranslation("sessions");
  return (
    <>
      <div className={styles.buttons}>
        <Columns>
          <Button type="submit" value="here" variant="primary" size="large" isPending={pending}>
            <Tablet />
            {t("start.here")}
          </Button>
          <Button type="submit" size="large" isPending={pending === false}>
            <QrCode />
            {t("start.elsewhere")}
          </Button>
        </Columns>
      </div>
      <Hint>{t("handOver")}</Hint>
    </>
  );
}
