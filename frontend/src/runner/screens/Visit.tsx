import { ArrowLeft, Play } from "lucide-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";

import { now } from "../press";
import type { Run } from "../session/run";
import { BigButton, Notice, Waiting } from "./Notices";

export const leaveForVisit = () => location.replace("/visit");

export function BackToVisit() {
  const { t } = useTranslation("runner");
  return (
    <BigButton onPress={leaveForVisit}>
      <ArrowLeft /> {t("visit.back")}
    </BigButton>
  );
}

/** The visit's own page says what comes next. */
export function OnToVisit() {
  useEffect(leaveForVisit, []);
  return <Waiting offline={false} />;
}

/** The sitting's own screen does likewise. */
export function OnToSitting({ door }: { door: string }) {
  useEffect(() => location.replace(`/run#${door}`), [door]);
  return <Waiting offline={false} />;
}

/** Where a session waits for an examiner, a study's participant or someone at home goes on alone. */
export function GoOnAlone({ run, paused }: { run: Run; paused: boolean }) {
  const { t } = useTranslation("runner");
  function goOn() {
    if (paused) return run.control({ event: "resume" }, now());
    run.leave({ proceed: true }, now());
  }
  const title = paused ? t("paused.title") : t("review.title");
  return (
    <Notice title={title} text={paused ? t("paused.text") : t("visit.review")}>
      <BigButton onPress={goOn}>
        <Play /> {t("visit.go_on")}
      </BigButton>
    </Notice>
  );
}
