import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

import { classes } from "../ui/classes";
import styles from "./Banner.module.css";

export type Tone = "success" | "caution" | "danger";

interface Props {
  tone: Tone;
  Icon: LucideIcon;
  /** Gives it a size that suits the puzzle. */
  className: string | undefined;
  children: ReactNode;
}

/** Feedback on a puzzle, with a sign for those who cannot read. */
export function Banner({ tone, Icon, className, children }: Props) {
  return (
    <p className={classes(styles.banner, styles[tone], className)}>
      <Icon /> {children}
    </p>
  );
}
