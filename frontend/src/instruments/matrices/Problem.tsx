import { CircleCheckBig, Eye } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Gesture } from "../../runner/session/types";
import { Banner } from "../Banner";
import type { ItemViewProps } from "../plugin";
import { Board, type BoardProps } from "./Board";
import styles from "./Board.module.css";

const PRAISE_MS = 1800;
/** Also how long to wait for the verdict, before the runner's notice about the connection. */
const CORRECTION_MS = 4000;

type Props = ItemViewProps & { help?: Pick<BoardProps, "lit" | "ruledOut"> };

/** A tap only marks an option. It counts when it is confirmed, so a slip can be mended. */
export function Problem({ item, active, outcome, answer, dismiss, help }: Props) {
  const { t } = useTranslation("matrices");
  const [chosen, setChosen] = useState<number>();
  const [confirmed, setConfirmed] = useState(false);
  const key = outcome?.matrices?.key;
  const right = key !== undefined && key === chosen;
  const open = active && !confirmed;

  function confirm(gesture: Gesture) {
    if (!open || chosen === undefined) return;
    setConfirmed(true);
    answer({ choice: chosen }, gesture);
    if (item.phase === "test") dismiss();
  }

  useEffect(() => {
    if (!confirmed || !active) return;
    const timer = setTimeout(dismiss, right ? PRAISE_MS : CORRECTION_MS);
    return () => clearTimeout(timer);
  }, [confirmed, active, key, right, dismiss]);

  if (!item.matrices) throw new Error(`Item ${item.id} holds no matrix.`);
  return (
    <Board
      {...help}
      puzzle={item.matrices}
      chosen={chosen}
      fitted={key}
      onChoose={(option) => open && setChosen(option)}
      onConfirm={confirm}
      message={
        key !== undefined && (
          <Banner
            tone={right ? "success" : "caution"}
            Icon={right ? CircleCheckBig : Eye}
            className={styles.feedback}
          >
            {t(right ? "feedback.right" : "feedback.wrong")}
          </Banner>
        )
      }
    />
  );
}
