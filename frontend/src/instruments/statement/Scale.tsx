import { Check } from "lucide-react";

import { onContact } from "../../runner/press";
import type { Gesture } from "../../runner/session/types";
import { Face } from "./Face";
import styles from "./Statement.module.css";

interface Props {
  labels: string[];
  /** Only where agreeing is always praise: a happy face would muddle a criticism. */
  faces?: boolean;
  chosen: number | undefined;
  onChoose?: (choice: number, gesture: Gesture) => void;
}

export function Scale({ labels, faces, chosen, onChoose }: Props) {
  return (
    <div className={styles.scale} data-numbered={!faces || undefined}>
      {labels.map((label, choice) => (
        <button
          key={choice}
          type="button"
          className={styles.option}
          aria-pressed={choice === chosen}
          {...onContact((gesture) => onChoose?.(choice, gesture))}
        >
          <span className={styles.mark}>{faces ? <Face index={choice} /> : choice + 1}</span>
          <span className={styles.label}>{label}</span>
          <Check className={styles.tick} />
        </button>
      ))}
    </div>
  );
}
