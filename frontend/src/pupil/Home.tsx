import i18next from "i18next";
import { useCallback, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, type Schemas, unwrap } from "../api/client";
import { bearer } from "../runner/session/token";
import { Button } from "../ui/Button";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Disclosure } from "../ui/Disclosure";
import { Card, Columns } from "../ui/Layout";
import { Loading } from "../ui/Loading";
import { Notice } from "../ui/Notice";
import { ReadableCode } from "../ui/ReadableCode";
import { ShareLink } from "../ui/ShareLink";
import { useLoaded } from "../ui/useLoaded";
import { api, Failure } from "./api";
import { canMakeIcon, MakeIcon } from "./Icon";
import { pupilLanguage } from "./language";
import { forget, remember } from "./memberships";
import { PastResult } from "./PastResult";
import { QuizCard } from "./QuizCard";
import { useOpenResult } from "./useOpenResult";

/** A class often waits on this screen for the teacher to open a quiz. */
const REFRESH_MS = 10_000;

interface Props {
  token: string;
  isNew: boolean | undefined;
  onLeave: (signedOut?: boolean) => void;
}

export function Home({ token, isNew, onLeave }: Props) {
  const { t } = useTranslation("pupil");
  const [welcoming, setWelcoming] = useState(isNew);
  const [leaving, setLeaving] = useState(false);
  const [resultOf, openResult] = useOpenResult();
  const { data: home, error, reload } = useLoaded(useCallback(() => readHome(token), [token]));

  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [reload]);

  // Here and not with the read, whose reply may come after the pupil has signed out.
  useEffect(() => {
    if (!home?.return_code) return;
    const name = home.nickname || `#${home.number}`;
    remember({ token, name, returnCode: home.return_code, className: home.class_name });
  }, [token, home]);

  useEffect(() => {
    if (!(error instanceof ApiError && error.status === 401)) return;
    forget(token);
    onLeave(true);
  }, [error, token, onLeave]);

  if (!home) return error ? <Failure error={error} /> : <Loading />;
  if (resultOf) {
    const quiz = home.assignments.find((it) =>
      it.attempts.some((one) => one.session_id === resultOf),
    );
    return (
      <PastResult token={token} session={resultOf} quiz={quiz} onBack={() => history.back()} />
    );
  }
  const who = [home.nickname, t("number", { number: home.number })].filter(Boolean).join(" · ");
  return (
    <>
      <div>
        <h1>{home.class_name}</h1>
        <p>{who}</p>
      </div>
      {welcoming ? (
        <Card title={t("return.yours")}>
          <ReturnCode home={home} />
          <Button variant="primary" size="large" onPress={() => setWelcoming(false)}>
            {t("return.noted")}
          </Button>
        </Card>
      ) : (
        <>
          <Failure error={error} />
          {home.assignments.length === 0 && <Notice role="status">{t("noQuizzes")}</Notice>}
          {home.assignments.map((quiz) => (
            <QuizCard
              key={quiz.id}
              token={token}
              quiz={quiz}
              timeZone={home.time_zone}
              onResult={openResult}
            />
          ))}
          {home.return_code && (
            <>
              <Disclosure title={t("return.yours")}>
                <ReturnCode home={home} />
                <ShareLink link={home.return_link} />
              </Disclosure>
              {canMakeIcon && <MakeIcon returnCode={home.return_code} />}
              <Columns>
                <Button onPress={() => onLeave()}>{t("anotherClass")}</Button>
                <Button onPress={() => setLeaving(true)}>{t("signOut")}</Button>
              </Columns>
            </>
          )}
        </>
      )}
      {leaving && (
        <Dialog title={t("signOut")} onClose={() => setLeaving(false)}>
          <ReturnCode home={home} />
          <DialogActions>
            <Button variant="quiet" onPress={() => setLeaving(false)}>
              {t("common:cancel")}
            </Button>
            <Button
              variant="primary"
              onPress={() => {
                forget(token);
                onLeave();
              }}
            >
              {t("signOut")}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}

async function readHome(token: string) {
  const home = await unwrap(api.GET("/api/v1/pupil", { headers: bearer(token) }));
  const language = pupilLanguage(home.language);
  if (i18next.language !== language) await i18next.changeLanguage(language);
  return home;
}

function ReturnCode({ home }: { home: Schemas["PupilHome"] }) {
  const { t } = useTranslation("pupil");
  return (
    <>
      <ReadableCode code={home.return_code} />
      <p>{t("return.keep")}</p>
    </>
  );
}
