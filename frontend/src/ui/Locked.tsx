import { createContext, type ReactNode } from "react";

import styles from "./Layout.module.css";

export const IsLocked = createContext(false);

/** Shows a form's fields, and lets none of them be changed. */
export function Locked({ children }: { children: ReactNode }) {
  return (
    <fieldset disabled className={styles.locked}>
      <IsLocked value>{children}</IsLocked>
    </fieldset>
  );
}
