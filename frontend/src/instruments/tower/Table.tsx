import { Ban, CircleCheckBig, Footprints, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { classes } from "../../ui/classes";
import { Banner, type Tone } from "../Banner";
import { describePosition } from "./describe";
import { endingOf, type Play, type Violation } from "./rules";
import styles from "./Table.module.css";
import { Toy } from "./Toy";

export type Spotlight = "goal" | "moves" | "board";

interface Props extends Play {
  violation?: Violation;
  spotlight?: Spotlight;
  /** Drawn on the board, in its coordinates. */
  drawing?: ReactNode;
  /** Laid over the board. */
  children?: ReactNode;
}

/** What lies before the test-taker: the moves allowed, the goal, any feedback, and the board. */
export function Table({ problem, lifted, violation, spotlight, drawing, children }: Props) {
  const { t } = useTranslation("tower");
  const { current, goal, moves_allowed: allowed, moves_made: made } = problem;
  const lit = (part: Spotlight) => classes(styles[part], spotlight === part && styles.spotlight);
  return (
    <div className={styles.frame}>
      <div className={styles.table}>
        <div className={lit("moves")} role="img" aria-label={t("moves_used", { made, allowed })}>
          <b>{allowed}</b>
          <span>{t("moves", { count: allowed })}</span>
          <span className={styles.pips}>
            {Array.from({ length: allowed }, (_, pip) => (
              <i key={pip} className={classes(pip >= allowed - made && styles.spent)} />
            ))}
          </span>
        </div>
        <div className={lit("goal")}>
          <Toy still position={goal} label={t("goal", { position: describePosition(t, goal) })} />
        </div>
        <div className={styles.message} role="status">
          {/* Each broken rule arrives afresh, even when it is the same one. */}
          <Feedback key={problem.violations_left} problem={problem} violation={violation} />
        </div>
        <div className={lit("board")}>
          <Toy
            position={current}
            lifted={lifted}
            label={t("board", { position: describePosition(t, current) })}
          >
            {drawing}
          </Toy>
          {children}
        </div>
      </div>
    </div>
  );
}

function Feedback({ problem, violation }: Pick<Props, "problem" | "violation">) {
  const { t } = useTranslation("tower");
  const ending = endingOf(problem);
  const box = (tone: Tone, Icon: LucideIcon, ...texts: (string | null)[]) => (
    <Banner tone={tone} Icon={Icon} className={styles.feedback}>
      {texts.filter(Boolean).join(" ")}
    </Banner>
  );
  if (ending === "solved") return box("success", CircleCheckBig, t("feedback.solved"));
  if (ending === "out_of_moves") return box("caution", Footprints, t("feedback.out_of_moves"));
  if (!violation) return null;
  return box(
    "danger",
    Ban,
    t(`feedback.${violation}`),
    ending && t("feedback.too_many_violations"),
  );
}
