import { ArrowRight, Volume2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { now } from "../../runner/press";
import { BigButton } from "../../runner/screens/Notices";
import type { Action, InputKind } from "../../runner/session/types";
import { Button } from "../../ui/Button";
import type { ItemViewProps } from "../plugin";
import { canRead, hush, read } from "./reading";
import { Scale } from "./Scale";
import styles from "./Statement.module.css";

/** A face is only marked until "Next" sends it, so a slip of the finger can be put right. */
export function StatementView(props: ItemViewProps & { aloud?: boolean; faces?: boolean }) {
  const { item, active, answer, dismiss, aloud, faces } = props;
  const { t, i18n } = useTranslation("statement");
  const [marked, setMarked] = useState<{ choice: number; input?: InputKind }>();
  const { language } = i18n;
  const text = item.statement?.text;

  useEffect(() => {
    if (!active || !text) return;
    if (aloud) read(text, language);
    return hush;
  }, [active, aloud, text, language]);

  if (!item.statement || !text) return null;
  const { labels, number, total } = item.statement;

  function leave(action: Action, input?: InputKind) {
    if (!active) return;
    answer(action, { ...now(), input });
    dismiss();
  }

  return (
    <div className={styles.screen}>
      <p className={styles.progress}>{t("progress", { number, total })}</p>
      <div className={styles.statement}>
        {canRead(text, language) && (
          <Button
            size="large"
            className={styles.listen}
            aria-label={t("listen")}
            onPress={() => read(text, language)}
          >
            <Volume2 />
          </Button>
        )}
        <h2>{text}</h2>
      </div>
      <Scale
        labels={labels}
        faces={faces}
        chosen={marked?.choice}
        onChoose={(choice, { input }) => {
          if (!active) return;
          setMarked({ choice, input });
          if (aloud) read(labels[choice] ?? "", language);
        }}
      />
      <div className={styles.actions}>
        <BigButton
          isDisabled={!marked}
          onPress={() => marked && leave({ choice: marked.choice }, marked.input)}
        >
          {t("next")} <ArrowRight />
        </BigButton>
        <Button variant="quiet" onPress={() => leave({ skip: "unable" })}>
          {t("skip")}
        </Button>
      </div>
    </div>
  );
}
