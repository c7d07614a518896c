import { ArrowLeft, Play } from "lucide-react";
import { useCallback, useEffect } from "react";
import { useTranslation } from "react-i18next";

import { TESTS } from "../../tablet/addresses";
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

export function Onward({ go }: { go: () => void }) {
  useEffect(go, [go]);
  return <Waiting offline={false} />;
}

/** The visit's own page says what comes next. */
export const OnToVisit = () => <Onward go={leaveForVisit} />;

/** The sitting's own screen does likewise. A tablet that has taken one test over gives the rest. */
export function OnToSitting({ door, isLocal }: { door: string; isLocal: boolean }) {
  const go = useCallback(() => location.replace(isLocal ? TESTS : `/run#${door}`), [door, isLocal]);
  return <Onward go={go} />;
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
