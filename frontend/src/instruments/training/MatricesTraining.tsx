import { Eye } from "lucide-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Banner } from "../Banner";
import { Board } from "../matrices/Board";
import board from "../matrices/Board.module.css";
import { Problem } from "../matrices/Problem";
import type { ItemViewProps } from "../plugin";
import { Coach, coachingOf } from "./Coach";

export default function MatricesTraining(view: ItemViewProps) {
  const { t } = useTranslation("training");
  const { item, outcome, dismiss } = view;
  const { matrices: help, worked } = coachingOf(view);
  const puzzle = item.matrices as Schemas["MatricesItem"];
  // The cells of several rules, lit together, would show none of them.
  const lit = help?.rules[0]?.cells;

  useEffect(() => {
    if (outcome?.verdict === "incorrect") dismiss();
  }, [outcome, dismiss]);

  return (
    <Coach view={view} help={help && <Hint {...help} />}>
      {worked ? (
        <Board
          puzzle={puzzle}
          fitted={help?.key ?? undefined}
          lit={lit}
          message={
            <Banner tone="caution" Icon={Eye} className={board.feedback}>
              {t("matrices.fits")}
            </Banner>
          }
        />
      ) : (
        <Problem {...view} help={{ lit, ruledOut: help?.ruled_out }} />
      )}
    </Coach>
  );
}

function Hint({ features, rules }: Schemas["MatricesHelp"]) {
  const { t } = useTranslation("training");
  if (rules.length === 0) {
    const named = features.map((feature) => t(`matrices.feature.${feature}`).toLowerCase());
    return <p>{t("matrices.look", { features: named })}</p>;
  }
  return (
    <ul>
      {rules.map(({ feature, figure, pattern, along }, index) => (
        <li key={index}>
          <b>{t(`matrices.feature.${feature}`)}</b>
          {figure && ` (${t(`matrices.figure.${figure}`)})`}:{" "}
          {t(`matrices.pattern.${pattern}${along ? `.${along}` : ""}`)}
        </li>
      ))}
    </ul>
  );
}
