import i18next from "i18next";
import { useCallback, useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, type Schemas, unwrap } from "../api/client";
import { api, Failure, useRequest } from "../pupil/api";
import { CodeField } from "../pupil/CodeField";
import { deviceKind } from "../runner/session/device";
import { Button } from "../ui/Button";
import { Disclosure } from "../ui/Disclosure";
import { WholeNumberField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Card, Hint } from "../ui/Layout";
import { Loading } from "../ui/Loading";
import { Notice } from "../ui/Notice";
import { PlainText } from "../ui/PlainText";
import { ReadableCode } from "../ui/ReadableCode";
import { useLoaded } from "../ui/useLoaded";
import { suits, WrongDevice } from "./devices";
import { goToVisit } from "./link";
import { keptFor } from "./returnCodes";
import { Unavailable } from "./Unavailable";

export function OpenStudy({
  linkKey: key,
  translated,
}: {
  linkKey: string;
  translated: Promise<unknown>;
}) {
  const read = useCallback(async () => {
    const study = await unwrap(api.POST("/api/v1/visit/study-preview", { body: { key } }));
    await translated;
    await i18next.changeLanguage(study.language);
    return study;
  }, [key, translated]);
  const { data, error, reload } = useLoaded(read);
  if (data) return <Arrival linkKey={key} study={data} />;
  return error ? <Unavailable error={error} retry={reload} /> : <Loading />;
}

function Arrival({ linkKey: key, study }: { linkKey: string; study: Schemas["StudyInvitation"] }) {
  const { t } = useTranslation("visit");
  const panel_id =
    study.id_parameter && new URLSearchParams(location.search).get(study.id_parameter);
  const kept = keptFor(key, panel_id);
  const [known, setKnown] = useState(kept.returnCode);
  const [admitted, setAdmitted] = useState<Schemas["Admission"]>();
  const [age, setAge] = useState("");
  const [typed, setTyped] = useState("");
  const [enrolling, returning] = [useRequest(), useRequest()];

  async function enrol() {
    const given = {
      age_years: Number(age),
      consent_version: study.consent.version ?? "",
      device: deviceKind(),
    } as const;
    const body = { key, panel_id, request_id: kept.requestId(), ...given };
    const admission = await unwrap(api.POST("/api/v1/visit/enrolment", { body }));
    kept.keepCode(admission.return_code);
    setAdmitted(admission);
  }

  async function comeBack(return_code: string) {
    const { token } = await unwrap(
      api.POST("/api/v1/visit/return", { body: { key, panel_id, return_code } }),
    );
    kept.keepCode(return_code);
    goToVisit(token);
  }

  const byCode = (
    <Form onSubmit={() => returning.run(() => comeBack(typed))}>
      <CodeField
        label={t("open.returnCode")}
        hint={t("open.lostCode")}
        value={typed}
        onChange={setTyped}
      />
      <Failure error={returning.error} namespace="visit" />
      <Button type="submit" isPending={returning.isPending}>
        {t("open.goOn")}
      </Button>
    </Form>
  );

  function content() {
    if (admitted) {
      return (
        <Card title={t("open.returnCode")}>
          <ReadableCode code={admitted.return_code} />
          <p>{t("open.keepCode")}</p>
          <Button variant="primary" size="large" onPress={() => goToVisit(admitted.token)}>
            {t("open.goOn")}
          </Button>
        </Card>
      );
    }
    // Not by itself, since the next person at a shared computer would land in this one's visit.
    if (known) {
      return (
        <Card title={t("open.welcomeBack")}>
          <Failure error={returning.error} namespace="visit" />
          <Button
            variant="primary"
            size="large"
            isPending={returning.isPending}
            onPress={() => returning.run(() => comeBack(known))}
          >
            {t("resume")}
          </Button>
          <Button variant="quiet" onPress={() => (kept.forget(), setKnown(undefined))}>
            {t("open.someoneElse")}
          </Button>
        </Card>
      );
    }
    if (enrolling.error instanceof ApiError && enrolling.error.code === "already_enrolled") {
      return (
        <Card title={t("open.welcomeBack")}>
          <p role="status">{t("open.enrolledElsewhere")}</p>
          {byCode}
        </Card>
      );
    }
    return (
      <>
        {forNewcomers()}
        <Disclosure title={t("open.begunBefore")}>{byCode}</Disclosure>
      </>
    );
  }

  function forNewcomers() {
    if (!study.takes_newcomers) return <Notice role="status">{t("errors.study_full")}</Notice>;
    if (study.id_parameter && !/^[\w-]{1,100}$/.test(panel_id ?? ""))
      return <Notice tone="caution">{t("errors.panel_id_missing")}</Notice>;
    if (!suits(study.devices)) return <WrongDevice devices={study.devices} />;
    return (
      <Card title={t("consent.title")}>
        <PlainText text={study.consent.text ?? ""} />
        <Hint>{t("consent.version", { version: study.consent.version })}</Hint>
        <Form onSubmit={() => enrolling.run(enrol)}>
          <WholeNumberField
            label={t("open.age")}
            value={age}
            onChange={setAge}
            min={1}
            max={120}
            isRequired
          />
          <Failure error={enrolling.error} namespace="visit" />
          <Button type="submit" variant="primary" size="large" isPending={enrolling.isPending}>
            {t("consent.agree")}
          </Button>
        </Form>
        <Hint>{t("open.decline")}</Hint>
      </Card>
    );
  }

  return (
    <>
      <h1>{study.title}</h1>
      {content()}
    </>
  );
}
