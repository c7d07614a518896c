import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { QrCode, ScrollText, Users } from "lucide-react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { buttonClass } from "../../../ui/Button";
import { EmptyState } from "../../../ui/EmptyState";
import { SelectField } from "../../../ui/Field";
import { Card, Columns, Hint, Row } from "../../../ui/Layout";
import { Loading } from "../../../ui/Loading";
import { Pager } from "../../../ui/Pager";
import { SearchField } from "../../../ui/SearchField";
import { Table } from "../../../ui/Table";
import { useSettled } from "../../../ui/useSettled";
import { NotForReaders, useIsReader } from "../../access/readers";
import { api, PAGE_SIZE } from "../../api";
import { FOLLOW_INTERVAL_MS } from "../../shell/queries";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { useDraft } from "../protocol/useDraft";
import { type Study, useStudy, type Visit } from "../records";
import styles from "../studies.module.css";
import { StudyPage } from "../StudyPage";
import { Enrol } from "./Enrol";
import { useGridFilter } from "./useGridFilter";
import { STATES, useStateName, VisitState } from "./VisitState";

export default function GridScreen({ id }: { id: string }) {
  const { t } = useTranslation("studies");
  const study = useStudy(id);
  const { isEdited } = useDraft(study).form;
  const isReader = useIsReader();
  function content() {
    if (study.frozen_at) return <Grid study={study} />;
    if (isReader) return <EmptyState Icon={Users} text={t("enrolled", { number: 0 })} />;
    if (isEdited || !study.protocol.consent?.text) {
      return (
        <EmptyState
          Icon={ScrollText}
          text={t(isEdited ? "grid.unsaved" : "errors.consent_missing")}
        >
          <Link to={`/studies/${id}/protocol`} className={buttonClass({ variant: "primary" })}>
            {t("grid.toProtocol")}
          </Link>
        </EmptyState>
      );
    }
    return (
      <EmptyState Icon={Users} title={t("grid.emptyTitle")} text={t("roster.columns")}>
        <Row>
          <Enrol study={study} />
        </Row>
      </EmptyState>
    );
  }
  return <StudyPage study={study}>{content()}</StudyPage>;
}

function Grid({ study }: { study: Study }) {
  const { t } = useTranslation("studies");
  const [filter, setFilter] = useGridFilter(study.id);
  const stateName = useStateName(study);
  const bind = (name: "search" | "state" | "visit") => ({
    value: filter[name],
    onChange: (value: string) => setFilter({ ...filter, [name]: value, offset: 0 }),
  });
  const query = {
    search: useSettled(filter.search),
    state: (filter.state as Visit["state"] | "") || undefined,
    visit: Number(filter.visit) || undefined,
    offset: filter.offset,
    limit: PAGE_SIZE,
  };
  const params = { path: { study_id: study.id }, query };
  const { data, error } = useQuery({
    queryKey: ["studies", study.id, "grid", query],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study_id}/participants", { params })),
    placeholderData: keepPreviousData,
    refetchInterval: FOLLOW_INTERVAL_MS,
  });
  const visits = study.protocol.visits.map((_, place) => t("visit", { number: place + 1 }));
  if (!data) return error ? <ErrorNotice error={error} /> : <Loading />;
  return (
    <>
      <NotForReaders>
        <Row>
          <Enrol study={study} />
          <Link to={`/studies/${study.id}/sheet`} className={buttonClass()}>
            <QrCode />
            {t("sheet.title")}
          </Link>
        </Row>
      </NotForReaders>
      <Card>
        <Table
          caption={t("grid.counts")}
          columns={[{ title: "" }, ...visits.map((title) => ({ title, align: "end" as const }))]}
          rows={STATES.filter(
            (state, place) => place < 3 || data.counts.some(({ states }) => states[state]),
          ).map((state) => [stateName(state), ...data.counts.map((it) => it.states[state])])}
        />
      </Card>
      <Card>
        <SearchField {...bind("search")} label={t("grid.search")} />
        <Columns>
          <SelectField
            {...bind("state")}
            label={t("grid.show")}
            options={[
              { value: "", label: t("grid.everyone") },
              ...STATES.map((value) => ({ value, label: stateName(value) })),
            ]}
          />
          {filter.state && (
            <SelectField
              {...bind("visit")}
              label={t("grid.at")}
              options={[t("grid.anyVisit"), ...visits].map((label, number) => ({
                value: number ? String(number) : "",
                label,
              }))}
            />
          )}
        </Columns>
        <ErrorNotice error={error} />
        {data.items.length === 0 ? (
          <Hint>{t("shell:noMatch")}</Hint>
        ) : (
          <Table
            caption={t("tabs.participants")}
            columns={[t("fields.code"), ...visits].map((title) => ({ title }))}
            rows={data.items.map((person) => [
              <>
                <Link to={`/studies/${study.id}/participants/${person.id}`} className={styles.code}>
                  {person.code}
                </Link>
                <span className={styles.detail}>{person.group}</span>
              </>,
              ...person.visits.map((visit) => (
                <VisitState key={visit.visit} study={study} visit={visit} />
              )),
            ])}
          />
        )}
        <Pager
          offset={filter.offset}
          limit={PAGE_SIZE}
          total={data.total}
          onChange={(offset) => setFilter({ ...filter, offset })}
        />
      </Card>
    </>
  );
}
