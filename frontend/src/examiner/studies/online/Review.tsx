import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { NamedCopyField } from "../../../ui/CopyField";
import { SelectField } from "../../../ui/Field";
import { Card, Hint } from "../../../ui/Layout";
import { Loading } from "../../../ui/Loading";
import { Table } from "../../../ui/Table";
import { api, everyPage } from "../../api";
import { useInstrumentTexts } from "../../sessions/instruments";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { Paged } from "../../shell/Paged";
import { instrumentsOf, type Study } from "../records";
import styles from "../studies.module.css";

const IN_ORDER = ["review", "approve", "unfinished", "withdrawn"];

export function Review({ study }: { study: Study }) {
  const { t } = useTranslation("studies");
  const textsOf = useInstrumentTexts(instrumentsOf(study.protocol));
  const [visit, setVisit] = useState("1");
  const { data, error } = useQuery({
    queryKey: ["studies", study.id, "review", visit, study.enrolled],
    queryFn: () =>
      everyPage((page) =>
        unwrap(
          api.GET("/api/v1/studies/{study_id}/review", {
            params: { path: { study_id: study.id }, query: { ...page, visit: Number(visit) } },
          }),
        ),
      ),
  });
  const people = IN_ORDER.flatMap((advice) => data?.filter((it) => it.advice === advice) ?? []);
  const approved = people
    .filter((it) => it.advice === "approve")
    .flatMap((it) => it.panel_id ?? []);
  const visits = study.protocol.visits.map((_, place) => ({
    value: String(place + 1),
    label: t("visit", { number: place + 1 }),
  }));
  return (
    <Card title={t("review.title")}>
      <Hint>{t("review.about")}</Hint>
      {visits.length > 1 && (
        <SelectField label={t("review.visit")} options={visits} value={visit} onChange={setVisit} />
      )}
      <ErrorNotice error={error} />
      {!data && !error && <Loading />}
      {approved.length > 0 && (
        <NamedCopyField
          label={t("review.ids", { number: approved.length })}
          value={approved.join(",")}
        />
      )}
      <Paged entries={people}>
        {(page) => (
          <Table
            caption={t("review.title")}
            columns={["code", "panelId", "advice", "why"].map((name) => ({
              title: t(`review.${name}`),
            }))}
            rows={page.map(({ id, code, panel_id, advice, concerns }) => [
              <Link key={id} to={`/studies/${study.id}/participants/${id}`} className={styles.code}>
                {code}
              </Link>,
              panel_id,
              t(`review.advices.${advice}`),
              concerns.map(({ session_id, instrument, flags }) => (
                <p key={session_id}>
                  <Link to={`/sessions/${session_id}/report`}>{textsOf(instrument).name}</Link>:{" "}
                  {[
                    ...new Set(
                      flags.map((flag) => t([`review.flags.${flag}`, "review.flags.other"])),
                    ),
                  ].join(", ")}
                </p>
              )),
            ])}
          />
        )}
      </Paged>
    </Card>
  );
}
