import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { WifiOff } from "lucide-react";
import { Suspense } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { buttonClass } from "../../ui/Button";
import { Disclosure } from "../../ui/Disclosure";
import { Form } from "../../ui/Form";
import { Card, Columns } from "../../ui/Layout";
import { Loading } from "../../ui/Loading";
import { Locked } from "../../ui/Locked";
import { useFields } from "../../ui/useFields";
import { NotForReaders, useIsReader } from "../access/readers";
import { useChange } from "../api";
import { RestField } from "../batteries/RestField";
import { ConsoleCard } from "../console/ConsoleCard";
import { Observations } from "../console/Observations";
import { Accommodations } from "../sessions/Accommodations";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { LanguageField } from "../shell/language";
import { Page } from "../shell/Page";
import { AgeFields, ageOf, typedAge } from "../test-takers/AgeFields";
import { recordAge, useTestTaker } from "../test-takers/records";
import { Circumstances } from "./Circumstances";
import { GivingButtons, useGiving } from "./Giving";
import { NextSteps } from "./NextSteps";
import { changeSitting, type Sitting, sittingQuery } from "./records";
import { ReportCard } from "./report/ReportCard";
import { SavedText } from "./SavedText";
import { StateBadge } from "./SittingList";
import { Tests } from "./Tests";

export default function SittingScreen({ id }: { id: string }) {
  const { t } = useTranslation(["sittings", "sessions", "batteries", "console"]);
  const { day, date } = useDates();
  const { data: sitting, error } = useSuspenseQuery(sittingQuery(id));
  const { state, given, due_on, test_taker_code: code } = sitting;
  const isOpen = state === "planned" || state === "under_way";
  const latest = given.at(-1);
  const isRunning = latest?.status === "running";
  return (
    <Page
      title={t("title", { code })}
      tabTitle={t("tabTitle")}
      subtitle={
        <>
          {due_on ? t("dueOn", { day: date(due_on) }) : day(sitting.created_at)}{" "}
          <StateBadge sitting={sitting} />
        </>
      }
      back={{ to: `/test-takers/${sitting.test_taker_id}`, label: code }}
    >
      <ErrorNotice error={error} />
      {/* It stays when the last test ends, so that a note in the making is not lost. */}
      <NotForReaders>
        <Suspense fallback={<Loading />}>
          {latest && state !== "closed" && (
            <ConsoleCard session={latest} canSkip={!sitting.at_home} />
          )}
        </Suspense>
      </NotForReaders>
      <Suspense fallback={<Loading />}>
        <Tests sitting={sitting} />
      </Suspense>
      <NotForReaders>
        <Suspense>
          {isOpen && (isRunning || sitting.tests_left > 0) && <Give sitting={sitting} />}
        </Suspense>
      </NotForReaders>
      <Record sitting={sitting} />
      <Suspense fallback={<Loading />}>
        {latest && !isRunning && <ReportCard sitting={sitting} />}
      </Suspense>
      <NotForReaders>
        <NextSteps sitting={sitting} />
      </NotForReaders>
    </Page>
  );
}

/** Shows a change at once, and sends only that change. */
function useSettings(sitting: Sitting) {
  const change = useChange((body: Schemas["SittingChange"]) => changeSitting(sitting.id, body));
  const shown = change.isPending ? ({ ...sitting, ...change.variables } as Sitting) : sitting;
  return [shown, change] as const;
}

function Give({ sitting }: { sitting: Sitting }) {
  const { t } = useTranslation(["sittings", "sessions", "offline"]);
  const taker = useTestTaker(sitting.test_taker_id);
  const [age, bindAge] = useFields(typedAge(taker));
  const [{ language, accommodations = [], rest_seconds = 0 }, change] = useSettings(sitting);
  const giving = useGiving(async () => {
    await recordAge(taker, ageOf(age));
    return sitting.id;
  });
  return (
    <Card title={sitting.state === "planned" ? t("give.title") : t("give.again")}>
      <Form onSubmit={(way) => giving.isPending || giving.mutate(way)}>
        <button type="submit" disabled hidden />
        <Columns>
          <AgeFields
            bind={bindAge}
            label={t("sessions:start.age")}
            hint={t("sessions:start.ageHint")}
          />
        </Columns>
        <Disclosure title={t("give.settings")}>
          <LanguageField
            label={t("sessions:start.language")}
            value={language}
            onChange={(chosen) => change.mutate({ language: chosen })}
          />
          <RestField
            value={rest_seconds}
            onChange={(seconds) => change.mutate({ rest_seconds: seconds })}
          />
          <Accommodations
            value={accommodations}
            onChange={(chosen) => change.mutate({ accommodations: chosen })}
          />
        </Disclosure>
        <ErrorNotice error={change.error} namespace="sittings" />
        <GivingButtons giving={giving} onShown={giving.reset}>
          <Link to="/tablets" hash={`sitting=${sitting.id}`} className={buttonClass()}>
            <WifiOff />
            {t("offline:prepare.submit")}
          </Link>
        </GivingButtons>
      </Form>
    </Card>
  );
}

function Record({ sitting }: { sitting: Sitting }) {
  const { t } = useTranslation("sittings");
  const [{ hand = null, circumstances = [] }, change] = useSettings(sitting);
  const isReader = useIsReader();
  const noted = (
    <Circumstances hand={hand} circumstances={circumstances} onChange={change.mutate} />
  );
  return (
    <Card title={t("record")}>
      <SavedText sitting={sitting} name="question" rows={2} />
      {isReader ? <Locked>{noted}</Locked> : noted}
      <ErrorNotice error={change.error} namespace="sittings" />
      <SavedText sitting={sitting} name="remarks" rows={2} />
      <Suspense>
        {sitting.given.map((session) => (
          <Observations key={session.id} session={session} />
        ))}
      </Suspense>
    </Card>
  );
}
