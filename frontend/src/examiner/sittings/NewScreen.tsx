import { useSuspenseQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import { Disclosure } from "../../ui/Disclosure";
import { Form } from "../../ui/Form";
import { Card, Columns } from "../../ui/Layout";
import { LongTextField } from "../../ui/LongTextField";
import { useFields } from "../../ui/useFields";
import { useChange } from "../api";
import { BatteryEditor } from "../batteries/BatteryEditor";
import { RestField } from "../batteries/RestField";
import { Accommodations } from "../sessions/Accommodations";
import { sessionsQuery } from "../sessions/records";
import { ErrorNotice } from "../shell/ErrorNotice";
import { LanguageField, useLanguage } from "../shell/language";
import { Page } from "../shell/Page";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { AgeFields, ageOf, typedAge } from "../test-takers/AgeFields";
import { recordAge, useTestTaker } from "../test-takers/records";
import { Circumstances, type Noted } from "./Circumstances";
import { GivingButtons, useGiving } from "./Giving";
import { addSitting } from "./records";

export default function NewScreen({ id }: { id: string }) {
  const { t } = useTranslation(["sittings", "sessions"]);
  const navigate = useNavigate();
  const taker = useTestTaker(id);
  const [last] = useSuspenseQuery(sessionsQuery({ test_taker_id: id })).data.items;
  const ownLanguage = useLanguage();
  const [age, bindAge] = useFields(typedAge(taker));
  const [noted, setNoted] = useState<Noted>({ hand: null, circumstances: [] });
  const [fields, bind] = useFields({
    tests: [{ instrument: "tower" }] as Schemas["BatteryTask"][],
    rest_seconds: 0,
    language: last?.language ?? ownLanguage,
    accommodations: last?.accommodations ?? [],
    question: "",
  });

  // A second try after a failed hand-over must not leave a second sitting.
  const made = useRef<{ choices: string; id: string }>(null);
  async function create() {
    const body = { ...fields, ...noted, test_taker_id: id };
    await recordAge(taker, ageOf(age));
    const choices = JSON.stringify(body);
    if (made.current?.choices !== choices)
      made.current = { choices, id: (await addSitting(body)).id };
    return made.current.id;
  }
  const open = (sitting: string) => void navigate({ to: `/sittings/${sitting}`, replace: true });
  const giving = useGiving(create);
  const plan = useChange(create, open);
  const isStored = [giving, plan].some(({ isPending, isSuccess }) => isPending || isSuccess);

  return (
    <Page
      title={t("new.title")}
      subtitle={t("sessions:start.for", { code: taker.code })}
      back={{ to: `/test-takers/${id}`, label: taker.code }}
    >
      <Form onSubmit={(way) => isStored || (way === "later" ? plan.mutate() : giving.mutate(way))}>
        {/* Enter in a field presses the first submit button. It must not hand the device over. */}
        <button type="submit" disabled hidden />
        <Card title={t("tests")}>
          <BatteryEditor
            tasks={fields.tests}
            onChange={bind("tests").onChange}
            onSaved={({ tests, rest_seconds = 0 }) => {
              bind("tests").onChange(tests);
              bind("rest_seconds").onChange(rest_seconds);
            }}
          />
          <RestField {...bind("rest_seconds")} />
        </Card>
        <Card title={t("new.person")}>
          <Columns>
            <AgeFields
              bind={bindAge}
              label={t("sessions:start.age")}
              hint={t("sessions:start.ageHint")}
              isRequired
            />
            <LanguageField {...bind("language")} label={t("sessions:start.language")} />
          </Columns>
          <Accommodations {...bind("accommodations")} />
          <LongTextField
            {...bind("question")}
            label={t("question")}
            hint={t("common:notes.noNames")}
            maxLength={600}
            rows={2}
          />
          <Disclosure title={t("circumstances.label")}>
            <Circumstances {...noted} onChange={(change) => setNoted({ ...noted, ...change })} />
          </Disclosure>
        </Card>
        <ErrorNotice error={plan.error} namespace="sittings" />
        <GivingButtons giving={giving} onShown={open}>
          <Button type="submit" value="later" isPending={plan.isPending}>
            {t("new.later")}
          </Button>
        </GivingButtons>
      </Form>
      <UnsavedGuard when={fields.question !== "" && !isStored} />
    </Page>
  );
}
