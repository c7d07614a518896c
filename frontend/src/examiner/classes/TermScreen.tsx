import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { useResultWords } from "../../instruments/quiz/result/words";
import { Card, Hint } from "../../ui/Layout";
import { SearchField } from "../../ui/SearchField";
import { Table } from "../../ui/Table";
import { api } from "../api";
import { useDates } from "../shell/dates";
import { Page } from "../shell/Page";
import { Paged } from "../shell/Paged";
import { Gradebook } from "./Gradebook";
import { nameOf, ofClass, useClass, wallTime } from "./records";
import styles from "./results/results.module.css";

const PAGE_SIZE = 50;

export default function TermScreen({ id }: { id: string }) {
  const { t } = useTranslation(["classes", "quiz", "banks"]);
  const { name } = useClass(id);
  const { day } = useDates();
  const { percent } = useResultWords();
  const [search, setSearch] = useState("");
  const { assignments, pupils, topics } = useSuspenseQuery({
    queryKey: ["classes", id, "term"],
    queryFn: () => unwrap(api.GET("/api/v1/classes/{class_id}/term", ofClass(id))),
  }).data;
  const wanted = search.trim().toLowerCase();
  const found = pupils.filter(({ pupil }) => nameOf(pupil).toLowerCase().includes(wanted));

  const ofAssignments = assignments.map((it) => ({
    align: "end" as const,
    title: (
      <>
        <Link to={`/classes/${id}/results/${it.id}`}>{it.title}</Link>
        <Hint>
          <span className={styles.unbroken}>{day(wallTime(it.opens_at) || it.created_at)}</span>
        </Hint>
      </>
    ),
  }));

  function markCell({ standing, mark }: Schemas["TermCell"]) {
    const remarks = [
      mark?.passed === false && t("quiz:verdicts.failed"),
      mark?.reason
        ? t("override.set")
        : !["completed", "not_started"].includes(standing) && t(`results.status.${standing}`),
    ];
    return (
      <>
        {mark ? percent(mark.percent) : "–"}
        <div className={styles.remarks}>
          {remarks.map((remark) => remark && <Hint key={remark}>{remark}</Hint>)}
        </div>
      </>
    );
  }

  function topicCell(it: Schemas["ClassTopic"] | null) {
    if (!it) return "–";
    return (
      <>
        {t("quiz:outOf", { part: it.right, whole: it.asked })}
        <Hint>{t("term.toStudy", { part: it.pupils_to_study, whole: it.pupils })}</Hint>
      </>
    );
  }

  return (
    <Page
      title={t("term.title")}
      back={{ to: `/classes/${id}`, label: name }}
      actions={<Gradebook classId={id} />}
    >
      <Card title={t("term.marks")}>
        <SearchField label={t("shell:search")} value={search} onChange={setSearch} />
        <Paged entries={found} size={PAGE_SIZE} label={t("pupils.title")}>
          {(page) => (
            <Table
              caption={t("term.marksCaption")}
              keepsFirstColumn
              columns={[{ title: t("results.pupil") }, ...ofAssignments]}
              rows={page.map(({ pupil, results }) => [
                <span className={styles.name}>{nameOf(pupil)}</span>,
                ...results.map(markCell),
              ])}
            />
          )}
        </Paged>
      </Card>
      {topics.length > 0 && (
        <Card title={t("term.topics")}>
          <Paged entries={topics} size={PAGE_SIZE} label={t("term.topics")}>
            {(page) => (
              <Table
                caption={t("term.topicsCaption")}
                keepsFirstColumn
                columns={[{ title: t("results.topic") }, ...ofAssignments]}
                rows={page.map(({ topic, results }) => [
                  <span className={styles.name}>{topic}</span>,
                  ...results.map(topicCell),
                ])}
              />
            )}
          </Paged>
          <Hint>{t("term.topicsHint")}</Hint>
        </Card>
      )}
    </Page>
  );
}
