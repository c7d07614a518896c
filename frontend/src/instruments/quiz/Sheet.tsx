/** A fixed exam, in which the pupil moves freely and then hands in. */
import { ArrowLeft, ArrowRight, Check } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import styles from "./Question.module.css";

export interface SheetProps {
  number: number;
  /** With this question as it stands on the screen. */
  answered: boolean[];
  isBusy: boolean;
  /** Each also saves what is on the screen. */
  onMove: (to: { go_to: number } | { hand_in: true }) => void;
}

export function SheetMap(props: SheetProps) {
  const { number, answered, isBusy, onMove } = props;
  const { t } = useTranslation("quiz");
  return (
    <nav aria-label={t("sheet.map")} className={styles.map}>
      {answered.map((isAnswered, place) => (
        <button
          key={place}
          type="button"
          disabled={isBusy}
          aria-current={place + 1 === number ? "step" : undefined}
          aria-label={t(isAnswered ? "sheet.answered" : "sheet.blank", { number: place + 1 })}
          data-answered={isAnswered || undefined}
          onClick={() => place + 1 === number || onMove({ go_to: place + 1 })}
        >
          {place + 1}
          {isAnswered && <Check />}
        </button>
      ))}
      {number < answered.length && <HandIn {...props} />}
    </nav>
  );
}

export function SheetActions(props: SheetProps) {
  const { number, answered, isBusy, onMove } = props;
  const { t } = useTranslation("quiz");
  return (
    <>
      <Button
        size="large"
        isDisabled={isBusy || number === 1}
        onPress={() => onMove({ go_to: number - 1 })}
      >
        <ArrowLeft />
        {t("sheet.back")}
      </Button>
      {number < answered.length ? (
        <Button
          variant="primary"
          size="large"
          isDisabled={isBusy}
          onPress={() => onMove({ go_to: number + 1 })}
        >
          {t("next")}
          <ArrowRight />
        </Button>
      ) : (
        <HandIn {...props} isProminent />
      )}
    </>
  );
}

function HandIn({ answered, isBusy, onMove, isProminent }: SheetProps & { isProminent?: boolean }) {
  const { t } = useTranslation("quiz");
  const [isAsking, setAsking] = useState(false);
  const blanks = answered.flatMap((isAnswered, place) => (isAnswered ? [] : place + 1));
  return (
    <>
      <Button
        {...(isProminent && { variant: "primary", size: "large" })}
        isDisabled={isBusy}
        onPress={() => setAsking(true)}
      >
        {t("sheet.handIn")}
      </Button>
      {isAsking && (
        <Dialog title={t("sheet.ask")} onClose={() => setAsking(false)}>
          {blanks.length > 0 && (
            <Notice tone="caution">{t("sheet.blanks", { numbers: blanks.join(", ") })}</Notice>
          )}
          <p>{t("sheet.final")}</p>
          <DialogActions>
            <Button variant="quiet" onPress={() => setAsking(false)}>
              {t("sheet.notYet")}
            </Button>
            <Button
              variant="primary"
              onPress={() => {
                setAsking(false);
                onMove({ hand_in: true });
              }}
            >
              {t("sheet.handIn")}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
