import { Label, ProgressBar } from "react-aria-components";

import styles from "./Progress.module.css";

/** `share` runs from 0 to 1. */
export function Progress({ label, share }: { label: string; share: number }) {
  return (
    <ProgressBar value={share} maxValue={1} className={styles.progress}>
      {({ percentage, valueText }) => (
        <>
          <Label>{label}</Label>
          <span>{valueText}</span>
          <div className={styles.track}>
            <div style={{ width: `${percentage}%` }} />
          </div>
        </>
      )}
    </ProgressBar>
  );
}
