import { ArrowRight, Pointer } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { isEnlarged } from "../../runner/presentation";
import { onContact } from "../../runner/press";
import type { Gesture } from "../../runner/session/types";
import { classes } from "../../ui/classes";
import styles from "./Board.module.css";
import { Picture } from "./Picture";

export type Puzzle = Schemas["MatricesItem"];

export interface BoardProps {
  puzzle: Puzzle;
  chosen?: number;
  /** The option that fits, shown in the gap. Never in the test, where pieces are not tried on. */
  fitted?: number;
  /** Takes the place of the button. */
  message?: ReactNode;
  /** Where the tutorial's finger points. */
  finger?: number | "gap" | "confirm";
  /** The cells that the tutorial draws the eye to. */
  lit?: number[];
  /** Options that a hint has taken away. They keep their places. */
  ruledOut?: number[];
  /** Nobody can scroll a demonstration, so it is never enlarged beyond its frame. */
  isDemonstration?: boolean;
  onChoose?: (option: number) => void;
  onConfirm?: (gesture: Gesture) => void;
}

const LAYOUTS = { single: styles.single, "2x2": styles.two, "3x3": styles.three };

const Finger = () => <Pointer className={styles.finger} />;

/** The matrix and its options, all at one scale, since size can be a rule. */
export function Board(props: BoardProps) {
  const { puzzle, chosen, fitted, message, finger, lit, ruledOut, onChoose, onConfirm } = props;
  const { t } = useTranslation("matrices");
  const piece = fitted === undefined ? undefined : puzzle.options[fitted];
  const spotlight = (cell: number) => lit?.includes(cell) && styles.lit;
  const enlarged = isEnlarged() && !props.isDemonstration;
  // Enlarged options scroll, and the finger that scrolls them must not change the choice.
  const onPick = (pick: () => void) => (enlarged ? { onClick: pick } : onContact(pick));
  return (
    <div
      className={classes(
        styles.frame,
        !props.isDemonstration && styles.item,
        enlarged && styles.enlarged,
      )}
    >
      <div className={classes(styles.board, LAYOUTS[puzzle.layout])}>
        <div className={styles.matrix} role="img" aria-label={t(`layout.${puzzle.layout}`)}>
          {puzzle.cells.map((cell, index) => (
            <div key={index} className={classes(styles.cell, spotlight(index))}>
              <Picture drawing={cell} />
            </div>
          ))}
          <div
            className={classes(styles.gap, piece && styles.filled, spotlight(puzzle.cells.length))}
            style={cutOut(puzzle)}
          >
            {piece ? <Picture drawing={piece} /> : "?"}
            {finger === "gap" && <Finger />}
          </div>
        </div>
        <div className={styles.options} role="group" aria-label={t("options")}>
          {puzzle.options.map((option, index) => (
            <button
              key={index}
              type="button"
              className={classes(styles.option, index === fitted && styles.fits)}
              aria-label={t("option", { number: index + 1 })}
              aria-pressed={index === chosen}
              disabled={ruledOut?.includes(index)}
              {...onPick(() => ruledOut?.includes(index) || onChoose?.(index))}
            >
              <Picture drawing={option} />
              {finger === index && <Finger />}
            </button>
          ))}
        </div>
        <div className={styles.action}>
          <div role="status">{message}</div>
          {!message && (
            <button
              type="button"
              className={styles.confirm}
              aria-label={t("confirm")}
              aria-disabled={chosen === undefined}
              {...onContact((gesture) => onConfirm?.(gesture))}
            >
              <ArrowRight />
              {finger === "confirm" && <Finger />}
            </button>
          )}
        </div>
      </div>
    </div>
  );
}

function cutOut({ gap, cells: [figure] }: Puzzle): CSSProperties | undefined {
  if (!gap || !figure) return undefined;
  return { left: `${(100 * gap.x) / figure.width}%`, top: `${(100 * gap.y) / figure.height}%` };
}
