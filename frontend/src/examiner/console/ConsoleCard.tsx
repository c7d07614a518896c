import { Check, Minus, X } from "lucide-react";
import { Suspense } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Card, Hint } from "../../ui/Layout";
import { Badge } from "../../ui/Notice";
import { pluginFor } from "../instrumentPlugin";
import { useInstrumentTexts } from "../sessions/instruments";
import type { Session } from "../sessions/records";
import { ErrorNotice } from "../shell/ErrorNotice";
import styles from "./Console.module.css";
import { Controls } from "./Controls";
import { AddNote } from "./Observations";
import { useLive } from "./useLive";

type Live = Schemas["Console"];

interface Props {
  session: Session;
  canSkip: boolean;
  canStop?: boolean;
}

function stateOf({ status, paused, screen }: Live) {
  if (status !== "running") return status;
  if (paused) return "paused";
  return screen?.stage ?? "silent";
}

/** What the test-taker sees and has answered, and the examiner's controls. */
export function ConsoleCard({ session, canSkip, canStop = true }: Props) {
  const { t } = useTranslation("console");
  const { data: live, error } = useLive(session.id);
  const state = live ? stateOf(live) : "silent";
  const open = live?.progress?.item;
  // The server is an item ahead while the screen shows feedback.
  const item = state === "open" && open?.id === live?.screen?.item_id ? open : null;
  const isRunning = (live?.status ?? session.status) === "running";
  const tone = ["silent", "hidden", "paused", "stopped"].includes(state) ? "caution" : "success";
  return (
    <Card title={t("title")}>
      <p role="status" className={styles.state}>
        <Suspense>
          <Name session={session} />
        </Suspense>
        <Badge tone={tone}>{item ? t(`phase.${item.phase}`) : t(`state.${state}`)}</Badge>
      </p>
      <ErrorNotice error={error} />
      <div className={styles.console}>
        {isRunning && (
          <div className={styles.item}>
            <Suspense>{item && <LiveItem instrument={session.instrument} item={item} />}</Suspense>
            {!item && <Hint>{t(`means.${state}`, "")}</Hint>}
          </div>
        )}
        <div className={styles.side}>
          {live?.progress && isRunning && <Answers {...live.progress} />}
          {live && isRunning && (
            <Controls
              key={session.id}
              sessionId={session.id}
              live={live}
              item={item}
              canSkip={canSkip}
              canStop={canStop}
            />
          )}
          <AddNote sessionId={session.id} itemId={(isRunning && live?.screen?.item_id) || null} />
        </div>
      </div>
    </Card>
  );
}

function Name({ session: { instrument, title } }: { session: Session }) {
  const { name } = useInstrumentTexts([instrument])(instrument);
  return <strong>{title ?? name}</strong>;
}

function LiveItem({ instrument, item }: { instrument: string; item: Schemas["Item"] }) {
  const { t } = useTranslation("console");
  const View = pluginFor(instrument)?.LiveItem;
  if (item.kind === "instructions" || item.kind === "practice_review")
    return <p>{t(`kinds.${item.kind}`)}</p>;
  return View ? <View item={item} /> : null;
}

const MARKS = { correct: Check, incorrect: X };

function Answers({ counts, records, item }: Schemas["TestProgress"]) {
  const { t } = useTranslation("console");
  const given = records.filter(({ id, verdict }) => verdict && !(id && id === item?.id));
  return (
    <div>
      <p>{t("counts", { right: counts.correct, wrong: counts.incorrect })}</p>
      <ol className={styles.answers} aria-label={t("latest")}>
        {given.map((record, place) => {
          const verdict =
            record.verdict === "correct" || record.verdict === "incorrect"
              ? record.verdict
              : "other";
          const Mark = verdict === "other" ? Minus : MARKS[verdict];
          const time = record.total_ms ?? record.elapsed_ms ?? record.response_ms;
          return (
            <li key={place} className={styles[verdict]}>
              <Mark role="img" aria-hidden={false} aria-label={t(`verdicts.${verdict}`)} />
              {typeof time === "number" && t("seconds", { value: Math.round(time / 100) / 10 })}
            </li>
          );
        })}
      </ol>
    </div>
  );
}
