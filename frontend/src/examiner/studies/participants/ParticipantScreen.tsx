import { useSuspenseQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { Button, buttonClass } from "../../../ui/Button";
import { Card, Facts, Row } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { NotForReaders } from "../../access/readers";
import { api, useChange } from "../../api";
import { Confirm } from "../../shell/Confirm";
import { useDates } from "../../shell/dates";
import { FormDialog } from "../../shell/FormDialog";
import { Page } from "../../shell/Page";
import { FOLLOW_INTERVAL_MS } from "../../shell/queries";
import { useStudy } from "../records";
import { GroupField } from "./Enrol";
import { VisitCard } from "./VisitCard";

const ADDRESS = "/api/v1/studies/{study_id}/participants/{participant_id}";

export default function ParticipantScreen({ id }: { id: string }) {
  const { t } = useTranslation(["studies", "sessions"]);
  const { participant } = useParams({ strict: false }) as { participant: string };
  const { dayAndTime } = useDates();
  const study = useStudy(id);
  const params = { path: { study_id: id, participant_id: participant } };
  const person = useSuspenseQuery({
    queryKey: ["studies", id, "participants", participant],
    queryFn: () => unwrap(api.GET(ADDRESS, { params })),
    refetchInterval: FOLLOW_INTERVAL_MS,
  }).data;
  const [group, setGroup] = useState<string>();
  const regroup = useChange(
    () => unwrap(api.PATCH(ADDRESS, { params, body: { group: group?.trim() || null } })),
    () => setGroup(undefined),
  );
  const { consented_at, consent_version: version, withdrawn_at } = person;
  const consent = consented_at
    ? t("person.consented", { version, time: dayAndTime(consented_at) })
    : t("person.noConsent");
  return (
    <Page
      title={person.code}
      tabTitle={t("person.title")}
      back={{ to: `/studies/${id}`, label: study.title }}
    >
      {study.archived && <Notice tone="caution">{t("archiveHint")}</Notice>}
      {withdrawn_at && (
        <Notice tone="caution">{t("person.withdrawn", { time: dayAndTime(withdrawn_at) })}</Notice>
      )}
      <Card>
        <Facts
          facts={[
            { label: t("fields.group"), value: person.group ?? "–" },
            { label: t("schedule"), value: person.schedule },
            { label: t("protocol.consent"), value: consent },
          ]}
        />
        <Row>
          <Link to={`/test-takers/${person.id}`} className={buttonClass()}>
            {t("person.record")}
          </Link>
          <NotForReaders>
            <Button onPress={() => setGroup(person.group ?? "")}>{t("person.regroup")}</Button>
          </NotForReaders>
          {!withdrawn_at && (
            <Confirm
              label={t("person.withdraw")}
              namespace="studies"
              action={() => unwrap(api.POST(`${ADDRESS}/withdrawal`, { params }))}
            >
              {t("person.withdrawText")}
            </Confirm>
          )}
        </Row>
      </Card>
      {person.visits.map((visit) => (
        <VisitCard key={visit.visit} study={study} person={person} visit={visit} />
      ))}
      {group !== undefined && (
        <FormDialog
          title={t("person.regroup")}
          change={regroup}
          namespace="studies"
          onSubmit={() => regroup.mutate()}
          onClose={() => setGroup(undefined)}
        >
          <GroupField study={study} value={group} onChange={setGroup} />
        </FormDialog>
      )}
    </Page>
  );
}
