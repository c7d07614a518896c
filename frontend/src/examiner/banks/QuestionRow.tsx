import { Link } from "@tanstack/react-router";
import { ArrowUp } from "lucide-react";
import { useTranslation } from "react-i18next";

import { nameWithFormulas } from "../../instruments/quiz/content/formulas";
import { GAP } from "../../instruments/quiz/content/rich";
import { RichText } from "../../instruments/quiz/content/RichText";
import { Button } from "../../ui/Button";
import { ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { useIsReader } from "../access/readers";
import styles from "./banks.module.css";
import { isItem } from "./kinds";
import type { Question } from "./records";

const MAX_ROW_TEXT = 300;

interface Props {
  bank: string;
  question: Question;
  unsaved: boolean;
  /** None for the first. Only a questionnaire's items have an order. */
  onEarlier: (() => void) | undefined;
}

export function QuestionRow({ bank, question, unsaved, onEarlier }: Props) {
  const { t } = useTranslation(["banks", "quiz"]);
  const { id, kind, text, topic, level, picture, code, asking, options, parameters } = question;
  const isReader = useIsReader();
  const written = kind === "gaps" ? text.replaceAll(GAP, "____") : text;
  const words = written.trim() || picture?.alt || t("quiz:picture.alt");
  const excerpt = words.length > MAX_ROW_TEXT ? `${words.slice(0, MAX_ROW_TEXT)}…` : words;
  const parameter = (letter: string, values: number[]) =>
    `${letter}\u00a0=\u00a0${values.map((value) => t("figure", { value })).join("; ")}`;
  const details = [
    isItem(kind) && code,
    t(`kinds.${kind}`),
    topic,
    level && t(`quiz:levels.${level}`),
    parameters && parameter("a", [parameters.discrimination ?? 1]),
    parameters && parameter("b", parameters.thresholds ?? [parameters.difficulty]),
    parameters?.guess && parameter("c", [parameters.guess]),
    asking?.scales?.join(", "),
    asking?.is_reversed && t("item.reversed"),
    options?.some(({ flagged }) => flagged) && t("item.flagged"),
    asking?.show_if && `${t("item.showIf")} ${asking.show_if.slice(0, MAX_ROW_TEXT)}`,
  ];
  return (
    <ListRow
      title={
        <Link
          to={`/banks/${bank}/questions/${id}`}
          aria-label={nameWithFormulas(excerpt)}
          className={styles.questionLink}
        >
          <RichText text={excerpt} />
        </Link>
      }
      badge={unsaved && <Badge tone="caution">{t("unsaved")}</Badge>}
      detail={details.filter(Boolean).join(" · ")}
      actions={
        isItem(kind) &&
        !isReader && (
          <Button
            size="icon"
            aria-label={t("common:waiting.earlier", { name: code ?? excerpt })}
            isDisabled={!onEarlier}
            onPress={onEarlier}
          >
            <ArrowUp />
          </Button>
        )
      }
    />
  );
}
