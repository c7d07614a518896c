import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { RichText } from "../../../instruments/quiz/content/RichText";
import { Button } from "../../../ui/Button";
import { Hint, Row } from "../../../ui/Layout";
import { Badge } from "../../../ui/Notice";
import { Table } from "../../../ui/Table";
import { NotForReaders } from "../../access/readers";
import { Paged } from "../../shell/Paged";
import type { Place } from "../records";
import { CorrectDialog } from "./CorrectDialog";
import { RegradeDialog } from "./Regrade";
import styles from "./results.module.css";

type Question = Schemas["ClassQuestion"];

export function ByQuestion({ place, results }: { place: Place; results: Schemas["ClassResults"] }) {
  const { t } = useTranslation(["classes", "quiz"]);
  const { bank_id, latest_version, policy } = results.assignment;
  const [open, setOpen] = useState<Question | "version">();
  const close = () => setOpen(undefined);
  const row = (it: Question) => [
    <>
      <RichText text={it.text || t("quiz:picture.alt")} />
      <Hint>{[it.topic, t(`quiz:levels.${it.level}`)].filter(Boolean).join(" · ")}</Hint>
      {it.likelier_key && <Badge tone="caution">{t("correct.suspect")}</Badge>}
      {it.dropped && <Badge>{t("correct.dropped")}</Badge>}
    </>,
    <div className={styles.words}>
      <RichText text={it.key.map((key) => key || t("quiz:picture.alt")).join("; ")} />
    </div>,
    t("quiz:outOf", { part: it.right, whole: it.asked }),
    it.asked ? Math.round(it.mean_seconds) : "–",
    <div className={styles.words}>
      {it.wrong_answers.map(({ answer, pupils }, at) => (
        <RichText key={at} text={`${pupils} × ${answer.join("; ") || t("quiz:dontKnow")}`} />
      ))}
    </div>,
    <NotForReaders>
      <div className={styles.actions}>
        <Button
          variant="quiet"
          aria-label={`${t("correct.open")}: ${it.text}`}
          onPress={() => setOpen(it)}
        >
          {t("correct.open")}
        </Button>
      </div>
    </NotForReaders>,
  ];
  const suspectFirst = results.questions.toSorted(
    (a, b) => Number(!a.likelier_key) - Number(!b.likelier_key),
  );
  return (
    <>
      <Paged entries={suspectFirst}>
        {(page) => (
          <Table
            caption={t("results.questions")}
            columns={[
              { title: t("results.question") },
              { title: t("results.key") },
              { title: t("quiz:result.right"), align: "end" },
              { title: t("results.seconds"), align: "end" },
              { title: t("results.wrongAnswers") },
              { title: "" },
            ]}
            rows={page.map(row)}
          />
        )}
      </Paged>
      {policy !== "fixed" && <Hint>{t("results.questionHint")}</Hint>}
      {latest_version > 1 && (
        <NotForReaders>
          <Row>
            <Button onPress={() => setOpen("version")}>
              {t("regrade.byVersion", { number: latest_version })}
            </Button>
          </Row>
        </NotForReaders>
      )}
      {open === "version" ? (
        <RegradeDialog
          place={place}
          wanted={{ version: latest_version }}
          onBack={close}
          onDone={close}
        />
      ) : (
        open && <CorrectDialog place={place} bankId={bank_id} question={open} onClose={close} />
      )}
    </>
  );
}
