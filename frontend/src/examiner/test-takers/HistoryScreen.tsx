import { Link } from "@tanstack/react-router";
import { ClipboardList, Play } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { buttonClass } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { Card, Facts } from "../../ui/Layout";
import { NotForReaders } from "../access/readers";
import { Changes } from "../change/Changes";
import { PersonalData } from "../privacy/PersonalData";
import { SessionList } from "../sessions/SessionList";
import { SharingButton } from "../sharing/SharingButton";
import { useDates } from "../shell/dates";
import { EditButton } from "../shell/EditButton";
import { Page } from "../shell/Page";
import { BatteryLink, SittingsOf } from "../sittings/SittingList";
import { PlanList } from "../training/PlanList";
import { useTestTaker } from "./records";
import { TestTakerDialog } from "./TestTakerDialog";

export default function HistoryScreen({ id }: { id: string }) {
  const { t } = useTranslation("test-takers");
  const { day } = useDates();
  const taker = useTestTaker(id);
  const [isEditing, setEditing] = useState(false);
  const facts = [
    { label: t("ageInYears"), value: taker.age_years },
    ...(taker.age_months == null
      ? []
      : [{ label: t("common:age.months"), value: taker.age_months }]),
    { label: t("gender"), value: taker.gender && t(`genders.${taker.gender}`) },
    { label: t("schooling"), value: taker.years_of_schooling },
    { label: t("nationality"), value: taker.nationality },
  ];

  return (
    <Page
      title={taker.code}
      tabTitle={t("history")}
      subtitle={t("added", { day: day(taker.created_at) })}
      back={{ to: "/test-takers", label: t("title") }}
      actions={
        <>
          <SharingButton kind="testTaker" id={id} />
          <EditButton onPress={() => setEditing(true)} />
          <NotForReaders>
            <BatteryLink takerId={id} />
            <Link to={`/test-takers/${id}/start`} className={buttonClass({ variant: "primary" })}>
              <Play />
              {t("start")}
            </Link>
          </NotForReaders>
        </>
      }
    >
      <Card>
        <Facts
          facts={facts.map(({ label, value }) => ({ label, value: value ?? t("notGiven") }))}
        />
      </Card>
      <SittingsOf takerId={id} />
      <h2>{t("history")}</h2>
      <SessionList
        filter={{ test_taker_id: id }}
        empty={<EmptyState Icon={ClipboardList} text={t("noHistory")} />}
      />
      <Changes takerId={id} />
      <PlanList testTakerId={id} />
      <PersonalData taker={taker} />
      {isEditing && <TestTakerDialog taker={taker} onClose={() => setEditing(false)} />}
    </Page>
  );
}
