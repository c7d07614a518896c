import { ArrowLeft, House, Play, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import type { Halt } from "../session/outbox";
import { Guide, type Mood } from "../tutorial/Guide";
import styles from "./Notices.module.css";

interface NoticeProps {
  title: string;
  text: string;
  mood?: Mood;
  /** Appears only if the wait lasts, so that a quick server causes no flash. */
  late?: boolean;
  children?: ReactNode;
}

export function Notice({ title, text, mood = "calm", late, children }: NoticeProps) {
  return (
    <div className={classes(styles.notice, late && styles.late)}>
      <div className={styles.guide}>
        <Guide mood={mood} />
      </div>
      <div className={styles.words} role="status">
        <h1>{title}</h1>
        <p>{text}</p>
      </div>
      {children}
    </div>
  );
}

export function BigButton(props: {
  onPress: () => void;
  isDisabled?: boolean;
  children: ReactNode;
}) {
  return <Button {...props} variant="primary" size="large" className={styles.big} />;
}

export function BackToClass({ compact = false }: { compact?: boolean }) {
  const { t } = useTranslation("runner");
  return (
    <Button
      variant={compact ? "quiet" : "primary"}
      size={compact ? "icon" : "large"}
      aria-label={t("to_quizzes")}
      onPress={() => location.replace("/join")}
    >
      {/* Over a question, an arrow would seem to lead to the one before. */}
      {compact ? (
        <House />
      ) : (
        <>
          <ArrowLeft /> {t("to_quizzes")}
        </>
      )}
    </Button>
  );
}

export function BackToPlan({ door }: { door: string }) {
  const { t } = useTranslation("runner");
  return (
    <Button size="large" onPress={() => location.replace(`/run#${door}`)}>
      <ArrowLeft /> {t("to_plan")}
    </Button>
  );
}

export function Gate({ kind, onStart }: { kind: "after_practice" | "start"; onStart: () => void }) {
  const { t } = useTranslation("runner");
  return (
    <Notice title={t(`gate.${kind}.title`)} text={t(`gate.${kind}.text`)} mood="glad">
      <BigButton onPress={onStart}>
        <Play /> {t("gate.go")}
      </BigButton>
    </Notice>
  );
}

export function Waiting({ offline }: { offline: boolean }) {
  const { t } = useTranslation("runner");
  const text = offline ? t("waiting.offline") : t("waiting.text");
  return <Notice title={t("waiting.title")} text={text} late />;
}

export function Paused() {
  const { t } = useTranslation("runner");
  return <Notice title={t("paused.title")} text={t("paused.text")} mood="asleep" />;
}

export function PracticeReview() {
  const { t } = useTranslation("runner");
  return <Notice title={t("review.title")} text={t("review.text")} />;
}

interface ClosingProps {
  here: boolean;
  /** The same link leads to another session. */
  recurs?: boolean;
  children: ReactNode;
}

export function Closing({ here, recurs, children }: ClosingProps) {
  const { t } = useTranslation("runner");
  const text = here ? t("closing.hand_back") : t(recurs ? "closing.recurs" : "closing.elsewhere");
  return (
    <Notice title={t("closing.title")} text={text} mood="glad">
      {children}
    </Notice>
  );
}

interface HaltedProps {
  reason: Halt;
  /** Answers wait on this device. */
  unsent?: boolean;
  children?: ReactNode;
}

export function Halted({ reason, unsent, children }: HaltedProps) {
  const { t } = useTranslation("runner");
  const text = t(`halt.${reason}.${unsent && reason === "expired" ? "unsent" : "text"}`);
  return (
    <Notice title={t(`halt.${reason}.title`)} text={text}>
      {reason !== "expired" && reason !== "locked" && (
        <BigButton onPress={() => location.reload()}>
          <RotateCw /> {t("halt.go_on")}
        </BigButton>
      )}
      {children}
    </Notice>
  );
}

export function NoLink() {
  const { t } = useTranslation("runner");
  return <Notice title={t("no_link.title")} text={t("no_link.text")} />;
}
