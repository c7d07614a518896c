import { Ellipsis, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "../../../ui/Button";
import { Row } from "../../../ui/Layout";
import styles from "./editor.module.css";
import { feedbackOf, RichField } from "./RichField";

type Edit<Answer> = (change: Partial<Answer>) => void;

interface Props<Answer> {
  answers: Answer[];
  onChange: (change: (answers: Answer[]) => Answer[]) => void;
  /** Without it, rows can be neither added nor removed. */
  adding?: { blank: Answer; most: number };
  nameOf: (place: number) => string;
  fields: (answer: Answer, edit: Edit<Answer>, place: number) => ReactNode;
  /** Stands below the fields, beside the row's buttons. */
  mark?: (answer: Answer, edit: Edit<Answer>, place: number) => ReactNode;
  /** Such rows take no feedback. */
  isUnmarked?: boolean;
  /** Folded away with the answer's own feedback. */
  more?: (answer: Answer, edit: Edit<Answer>) => ReactNode;
}

export function AnswerRows<Answer extends object>(props: Props<Answer>) {
  const { t } = useTranslation("banks");
  const { answers, onChange, adding, nameOf } = props;
  const [unfolded, setUnfolded] = useState<number>();
  return (
    <>
      {answers.map((answer, place) => {
        const name = nameOf(place);
        const edit: Edit<Answer> = (change) =>
          onChange((all) => all.map((it, at) => (at === place ? { ...it, ...change } : it)));
        return (
          // A removal renews the rows, so that an upload under way cannot land on a neighbour.
          <div
            key={`${place}/${answers.length}`}
            role="group"
            aria-label={name}
            className={styles.answer}
          >
            {props.fields(answer, edit, place)}
            <div className={styles.tools}>
              <div>{props.mark?.(answer, edit, place)}</div>
              {(props.more || !props.isUnmarked) && (
                <Button
                  variant="quiet"
                  size="icon"
                  aria-label={props.isUnmarked ? t("item.more") : t("editor.more")}
                  aria-expanded={unfolded === place}
                  onPress={() => setUnfolded(unfolded === place ? undefined : place)}
                >
                  <Ellipsis />
                </Button>
              )}
              {adding && (
                <Button
                  variant="quiet"
                  size="icon"
                  aria-label={t("editor.remove")}
                  onPress={() => onChange((all) => all.filter((_, at) => at !== place))}
                >
                  <Trash2 />
                </Button>
              )}
            </div>
            {unfolded === place && (
              <div className={styles.more}>
                {!props.isUnmarked && (
                  <RichField
                    label={t("editor.answerFeedback")}
                    {...feedbackOf(answer, edit as Edit<object>)}
                  />
                )}
                {props.more?.(answer, edit)}
              </div>
            )}
          </div>
        );
      })}
      {adding && answers.length < adding.most && (
        <Row>
          <Button onPress={() => onChange((all) => [...all, adding.blank])}>
            <Plus />
            {t("editor.addAnswer")}
          </Button>
        </Row>
      )}
    </>
  );
}
