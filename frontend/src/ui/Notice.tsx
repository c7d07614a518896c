import { CircleCheck, Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import { classes } from "./classes";
import styles from "./Notice.module.css";

const icons = { note: Info, success: CircleCheck, caution: TriangleAlert, danger: OctagonAlert };

export type Tone = keyof typeof icons;

interface Props {
  tone?: Tone;
  /** For a notice that appears in answer to something, so that a screen reader says it. */
  role?: "alert" | "status";
  children: ReactNode;
}

export function Notice({ tone = "note", role, children }: Props) {
  const Icon = icons[tone];
  return (
    <div role={role} className={classes(styles.notice, styles[tone])}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

export function Badge({ tone, children }: { tone?: Tone; children: ReactNode }) {
  return <span className={classes(styles.badge, tone && styles[tone])}>{children}</span>;
}

/** Says that something was done, to a screen reader too. */
export function Confirmation({ children }: { children: ReactNode }) {
  return (
    <Notice tone="success" role="status">
      {children}
    </Notice>
  );
}
