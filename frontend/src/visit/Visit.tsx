import { Circle, CircleCheck } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, type Schemas, unwrap } from "../api/client";
import { folderOf } from "../instruments/quiz/name";
import { api, Failure, useRequest } from "../pupil/api";
import { deviceKind } from "../runner/session/device";
import { Button } from "../ui/Button";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Disclosure } from "../ui/Disclosure";
import { Card, Hint } from "../ui/Layout";
import { Notice } from "../ui/Notice";
import { PlainText } from "../ui/PlainText";
import { suits, WrongDevice } from "./devices";
import { Ending } from "./Ending";
import { headers } from "./link";
import styles from "./Visit.module.css";

interface Props {
  visit: Schemas["VisitHome"];
  reload: () => void;
}

export function Visit({ visit, reload }: Props) {
  const { t } = useTranslation("visit");
  const { obstacle, consent, consented_at } = visit;
  const request = useRequest();

  /** A refusal means that the visit stands elsewhere by now, so it is read again. */
  function attempt(call: () => Promise<void>) {
    request.run(() =>
      call().catch((error: unknown) => {
        if (!(error instanceof ApiError) || error.status >= 500) throw error;
        reload();
        if (error.code === "no_form_for_age") throw error;
      }),
    );
  }

  async function agree() {
    const body = { version: consent.version ?? "" };
    await unwrap(api.POST("/api/v1/visit/consent", { headers, body }));
    reload();
  }

  const next = (label: string, call: () => Promise<void>) => (
    <>
      <Failure error={request.error} namespace="visit" />
      <Button
        variant="primary"
        size="large"
        isPending={request.isPending}
        onPress={() => attempt(call)}
      >
        {label}
      </Button>
    </>
  );
  const start = visit.resuming ? t("resume") : visit.tasks_ended ? t("next") : t("start");
  const isDone = obstacle === "visit_done";
  const withdrawal = (
    <Withdrawal label={consented_at ? t("withdraw.title") : t("consent.decline")} done={reload} />
  );

  return (
    <>
      <div>
        <h1>{visit.title}</h1>
        <p>{t("which", { visit: visit.visit, total: visit.visit_count, code: visit.code })}</p>
      </div>
      {obstacle === "consent_needed" && (
        <Card title={t("consent.title")}>
          <PlainText text={consent.text ?? ""} />
          <Hint>{t("consent.version", { version: consent.version })}</Hint>
          {next(t("consent.agree"), agree)}
        </Card>
      )}
      {obstacle === null && (
        <Card title={t("progress", { ended: visit.tasks_ended, total: visit.task_count })}>
          <Tasks visit={visit} />
          {suits(visit.devices) ? next(start, openTask) : <WrongDevice devices={visit.devices} />}
          <Hint>{t("until", { time: new Date(visit.closes_at) })}</Hint>
        </Card>
      )}
      {obstacle && obstacle !== "consent_needed" && (
        <Notice tone={obstacle === "visit_done" ? "success" : "note"} role="status">
          {obstacle === "visit_not_open" && visit.opens_at
            ? t("opens", { time: new Date(visit.opens_at) })
            : t(`obstacles.${obstacle}`)}{" "}
          {obstacle === "visit_done" &&
            visit.visit < visit.visit_count &&
            t(visit.by_open_link ? "open.nextVisit" : "nextVisit")}
        </Notice>
      )}
      {visit.ending && <Ending {...visit.ending} />}
      {consented_at && (
        <Disclosure title={t("consent.given")}>
          <PlainText text={consent.text ?? ""} />
          <Hint>
            {t("consent.when", { version: consent.version, time: new Date(consented_at) })}
          </Hint>
          {/* Out of the way, or it would pass for the way to finish. */}
          {isDone && withdrawal}
        </Disclosure>
      )}
      {!isDone && withdrawal}
    </>
  );
}

async function openTask() {
  const params = { query: { device: deviceKind() } } as const;
  const { id, token, language } = await unwrap(api.POST("/api/v1/visit/task", { headers, params }));
  const ticket = new URLSearchParams({ session: id, token, lang: language, visit: "1" });
  location.replace(`/run#${ticket}`);
}

function Tasks({ visit }: Pick<Props, "visit">) {
  const { t } = useTranslation(["visit", ...visit.instruments.map(folderOf)]);
  return (
    <ol className={styles.tasks}>
      {visit.instruments.map((instrument, place) => (
        <li key={place} aria-current={place === visit.tasks_ended ? "step" : undefined}>
          {place < visit.tasks_ended ? (
            <CircleCheck role="img" aria-label={t("ticked")} />
          ) : (
            <Circle />
          )}
          {visit.titles?.[instrument] ?? t(`name`, { ns: folderOf(instrument) })}
        </li>
      ))}
    </ol>
  );
}

function Withdrawal({ label, done }: { label: string; done: () => void }) {
  const { t } = useTranslation("visit");
  const [isAsking, setAsking] = useState(false);
  const request = useRequest();
  const close = () => setAsking(false);
  const withdraw = () => unwrap(api.POST("/api/v1/visit/withdrawal", { headers })).finally(done);
  return (
    <>
      <Button variant="quiet" onPress={() => setAsking(true)}>
        {label}
      </Button>
      {isAsking && (
        <Dialog title={t("withdraw.title")} onClose={close}>
          <p>{t("withdraw.text")}</p>
          <Failure error={request.error} namespace="visit" />
          <DialogActions>
            <Button variant="quiet" onPress={close}>
              {t("common:cancel")}
            </Button>
            <Button
              variant="danger"
              isPending={request.isPending}
              onPress={() => request.run(withdraw)}
            >
              {t("withdraw.confirm")}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
