import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { Disclosure } from "../../../ui/Disclosure";
import { Card, Hint, Stack } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Table } from "../../../ui/Table";
import { EstimateChart, LevelScale } from "./Charts";
import { Mastery } from "./Mastery";
import styles from "./Result.module.css";
import { useResultWords } from "./words";

type Props = { result: Schemas["QuizSummary"] };

/** Outside a class, nobody ever releases the detail of an exam. */
export function Result({ result, isInClass }: Props & { isInClass: boolean }) {
  const { t } = useTranslation("quiz");
  const { verdict } = useResultWords();
  return (
    <Stack>
      <div className={styles.heading}>
        <h1>{t("result.title")}</h1>
        <p>{result.title}</p>
      </div>
      {result.unreached ? (
        <Notice>
          {result.ending === "time" && `${t("result.ranOut")} `}
          {result.ending === null && `${t("result.ended")} `}
          {t("result.unreached", { count: result.unreached })}
        </Notice>
      ) : (
        result.unreached == null && (
          <>
            {result.ending === "time" && <Notice>{t("result.timeUp")}</Notice>}
            {result.ending === null && <Notice tone="caution">{t("result.stopped")}</Notice>}
          </>
        )
      )}
      {result.passed !== null && (
        <Notice tone={result.passed && result.pass_is_clear ? "success" : "note"}>
          {verdict(result)}
        </Notice>
      )}
      {result.level === null ? (
        <Notice>{t("result.noAnswers")}</Notice>
      ) : (
        <>
          {result.knowledge ? (
            <Mastery result={result} knowledge={result.knowledge} />
          ) : (
            <>
              <Standing result={result} />
              {result.topics.length > 0 && <Topics result={result} />}
              {/* It has no point for an unanswered question, and would end above the level. */}
              {!result.detail_is_held && !result.unreached && <Course result={result} />}
              <Hint>{t("result.limits")}</Hint>
            </>
          )}
          {result.detail_is_held && isInClass && <Notice>{t("result.detailHeld")}</Notice>}
        </>
      )}
    </Stack>
  );
}

function Standing({ result }: Props) {
  const { t } = useTranslation("quiz");
  const words = useResultWords();
  const { points, points_possible, right, answered, level_low, level_high } = result;
  return (
    <Card>
      <dl className={styles.figures}>
        <div>
          <dt>{t("result.points")}</dt>
          <dd>{t("outOf", { part: points, whole: points_possible })}</dd>
        </div>
        <div>
          <dt>{t("result.right")}</dt>
          <dd>{t("outOf", { part: right, whole: answered + (result.unreached ?? 0) })}</dd>
        </div>
        <div>
          <dt>{t("level")}</dt>
          <dd>{t(`levels.${result.level}`)}</dd>
        </div>
      </dl>
      <LevelScale result={result} />
      <p>
        {level_low === level_high
          ? t("result.oneLevel")
          : t("result.range", { range: words.levelRange(result) })}
      </p>
      <Hint>{t("result.howToRead")}</Hint>
    </Card>
  );
}

function Topics({ result: { topics, topics_to_study, unreached } }: Props) {
  const { t } = useTranslation("quiz");
  const weakest = topics_to_study.flatMap((name) => topics.filter(({ topic }) => topic === name));
  if (weakest.length === 0 && unreached) return null;
  return (
    <Card title={t("result.toStudy")}>
      {weakest.length === 0 ? (
        <p>{t("result.nothingToStudy")}</p>
      ) : (
        <ol className={styles.topics}>
          {weakest.map(({ topic, right, asked }) => (
            <li key={topic}>
              <strong>{topic}</strong>
              <Hint>{t("result.topicTally", { right, asked })}</Hint>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}

function Course({ result }: Props) {
  const { t } = useTranslation("quiz");
  const { logit, estimate } = useResultWords();
  return (
    <Card title={t("result.course")}>
      <EstimateChart result={result} />
      <Disclosure title={t("result.numbers")}>
        <p>{estimate(result)}</p>
        <Table
          caption={t("result.course")}
          columns={["question", "estimate", "standardError"].map((name) => ({
            title: t(`result.${name}`),
            align: "end",
          }))}
          rows={result.estimates.map((after) => [
            after.number,
            logit(after.estimate),
            logit(after.standard_error),
          ])}
        />
      </Disclosure>
    </Card>
  );
}
