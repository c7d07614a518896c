import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import styles from "../../examiner/console/Console.module.css";
import { describePosition } from "./describe";
import type { Position } from "./rules";
import { Toy } from "./Toy";

export default function Live({ item: { tower } }: { item: Schemas["Item"] }) {
  const { t } = useTranslation("tower");
  if (!tower) return null;
  const board = (pegs: string[], caption: string) => (
    <figure>
      <Toy still position={pegs as Position} label={describePosition(t, pegs as Position)} />
      <figcaption>{caption}</figcaption>
    </figure>
  );
  return (
    <div className={styles.pair}>
      {board(
        tower.current,
        t("console:moves", { made: tower.moves_made, allowed: tower.moves_allowed }),
      )}
      {board(tower.goal, t("console:goal"))}
    </div>
  );
}
