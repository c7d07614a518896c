import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { clockFace } from "../../../instruments/quiz/clockFace";
import { Facts, Hint } from "../../../ui/Layout";
import { Loading } from "../../../ui/Loading";
import { Badge } from "../../../ui/Notice";
import { Table } from "../../../ui/Table";
import { api } from "../../api";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { Paged } from "../../shell/Paged";
import { nameOf, type Place } from "../records";
import { Standing } from "./Standing";

const WATCH_INTERVAL_MS = 3000;
const PAGE_SIZE = 50;

type Line = Schemas["LivePupil"];

const needsHelp = (it: Line) => Boolean(it.silent_seconds) || !it.is_admitted;

/** It shows no marks, so that it can stay open on the teacher's desk. */
export function Live({ place, isAdaptive }: { place: Place; isAdaptive: boolean }) {
  const { t } = useTranslation(["classes", "quiz"]);
  const { data, error } = useQuery({
    queryKey: ["classes", place.class_id, "live", place.assignment_id],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/classes/{class_id}/assignments/{assignment_id}/live", {
          params: { path: place },
        }),
      ),
    refetchInterval: WATCH_INTERVAL_MS,
  });
  if (!data) return error ? <ErrorNotice error={error} /> : <Loading />;
  const { pupils } = data;
  const counts = {
    "results.status.not_started": pupils.filter((it) => it.standing === "not_started"),
    "results.status.running": pupils.filter((it) => it.standing === "running"),
    "live.lost": pupils.filter((it) => it.silent_seconds),
    "live.over": pupils.filter((it) => !["not_started", "running"].includes(it.standing)),
  };
  const row = (it: Line) => [
    nameOf(it.pupil),
    <>
      {it.silent_seconds ? (
        <>
          <Badge tone="danger">{t("live.lost")}</Badge>
          <Hint>{t("live.silent", { time: clockFace(it.silent_seconds) })}</Hint>
        </>
      ) : (
        <Standing place={place} line={it} />
      )}
    </>,
    it.length
      ? t(isAdaptive ? "live.ofUpTo" : "quiz:outOf", { part: it.answered, whole: it.length })
      : "",
    it.seconds_left == null ? "" : clockFace(it.seconds_left),
  ];
  return (
    <>
      <ErrorNotice error={error} />
      <Facts
        facts={Object.entries(counts).map(([key, lines]) => ({
          label: t(key),
          value: lines.length,
        }))}
      />
      <Paged
        entries={pupils.toSorted((a, b) => Number(needsHelp(b)) - Number(needsHelp(a)))}
        size={PAGE_SIZE}
      >
        {(page) => (
          <Table
            caption={t("live.caption")}
            columns={[
              { title: t("results.pupil") },
              { title: t("results.state") },
              { title: t("live.answered"), align: "end" },
              { title: t("quiz:timeLeft"), align: "end" },
            ]}
            rows={page.map(row)}
          />
        )}
      </Paged>
      <Hint>{t("live.hint")}</Hint>
    </>
  );
}
