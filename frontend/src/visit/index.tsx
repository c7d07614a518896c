import i18next from "i18next";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, unwrap } from "../api/client";
import { startTranslations } from "../i18n";
import { pickLanguage } from "../i18n/languages";
import { api } from "../pupil/api";
import styles from "../pupil/pupil.module.css";
import { Loading } from "../ui/Loading";
import { Logo } from "../ui/Logo";
import { useLoaded } from "../ui/useLoaded";
import { Entry } from "./Entry";
import { forgetLink, headers, openKey } from "./link";
import { OpenStudy } from "./OpenStudy";
import { Unavailable } from "./Unavailable";
import { Visit } from "./Visit";

const translated = startTranslations(pickLanguage([...navigator.languages]));

async function readVisit() {
  if (!headers) throw new ApiError(401, { code: "no_link" });
  // In a lab, the next person to pick up this tablet must not find themselves here.
  const visit = await unwrap(api.GET("/api/v1/visit", { headers })).catch((error: unknown) => {
    if (error instanceof ApiError && error.code === "withdrawn") forgetLink();
    throw error;
  });
  // A completion code must survive a reload, though.
  if (visit.state === "done" && !visit.ending) forgetLink();
  await translated;
  await i18next.changeLanguage(visit.language);
  return visit;
}

export default function VisitApp() {
  const { t } = useTranslation(["visit", "common"]);
  useEffect(() => {
    document.title = `${t("title")} · Halfsplit`;
  }, [t]);
  return (
    <main className={styles.page}>
      <Logo />
      {openKey ? <OpenStudy linkKey={openKey} translated={translated} /> : <OwnVisit />}
    </main>
  );
}

function OwnVisit() {
  const { t } = useTranslation(["visit", "common"]);
  const { data, error, reload } = useLoaded(readVisit);
  if (error instanceof ApiError && error.status === 401) {
    const code = error.code ?? "";
    return (
      <>
        <h1>{t([`ended.${code}.title`, "ended.invalid_token.title"])}</h1>
        <p role="status">{t([`ended.${code}.text`, "ended.invalid_token.text"])}</p>
        {code !== "withdrawn" && <Entry />}
      </>
    );
  }
  if (error) return <Unavailable error={error} retry={reload} />;
  return data ? <Visit visit={data} reload={reload} /> : <Loading />;
}
