import { useEffect } from "react";
import { useTranslation } from "react-i18next";

import { ApiError } from "../api/client";
import { startTranslations } from "../i18n";
import { pickLanguage } from "../i18n/languages";
import { Failure } from "../pupil/api";
import styles from "../pupil/pupil.module.css";
import { buttonClass } from "../ui/Button";
import { Disclosure } from "../ui/Disclosure";
import { Loading } from "../ui/Loading";
import { Logo } from "../ui/Logo";
import { Notice } from "../ui/Notice";
import { useLoaded } from "../ui/useLoaded";
import { arrive } from "./arrival";
import { Chooser } from "./Chooser";

const arrival = arrive(startTranslations(pickLanguage([...navigator.languages])));
arrival.catch(() => undefined); // It is shown once the texts have come.
const load = () => arrival;

export default function LmsApp() {
  const { t } = useTranslation(["lms", "common"]);
  const { data, error } = useLoaded(load);
  useEffect(() => {
    document.title = "Halfsplit";
  }, []);
  const away = (href: string, label: string) => (
    <a href={href} target="_blank" rel="noreferrer" className={buttonClass({ variant: "primary" })}>
      {label}
    </a>
  );

  function content() {
    if (error) {
      return (
        <>
          <h1>{t("refused")}</h1>
          <Failure error={error} namespace="lms" />
          {error instanceof ApiError && (
            <Disclosure title={t("details")}>
              <p lang="en">{error.message}</p>
            </Disclosure>
          )}
        </>
      );
    }
    if (data?.step === "registered") return <h1>{t("registered")}</h1>;
    if (data?.step === "no_storage")
      return (
        <>
          <h1>{t("noStorage")}</h1>
          {away(data.address, t("newWindow"))}
        </>
      );
    if (data?.step !== "landed") return <Loading />;
    if (data.role === "chooser")
      return (
        <>
          <h1>{t("choose.title")}</h1>
          <Chooser ticket={data.ticket} quizzes={data.quizzes ?? []} />
        </>
      );
    return (
      <>
        <h1>{t("teacher.title")}</h1>
        <p>{t("teacher.text")}</p>
        {Boolean(data.marks_failed) && (
          <Notice tone="caution">{t("teacher.failed", { number: data.marks_failed })}</Notice>
        )}
        {away(data.results_link ?? "/", t("teacher.open"))}
      </>
    );
  }

  return (
    <main className={styles.page}>
      <Logo />
      {content()}
    </main>
  );
}
