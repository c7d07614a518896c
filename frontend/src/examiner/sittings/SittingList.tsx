import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Layers } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { buttonClass } from "../../ui/Button";
import { List, ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { today, useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Paged } from "../shell/Paged";
import { sittingsQuery } from "./records";

type Summary = Schemas["SittingSummary"];

const TONES = {
  planned: undefined,
  under_way: "note",
  to_sign: "caution",
  closed: "success",
} as const;

export function StateBadge({ sitting: { state, due_on } }: { sitting: Summary }) {
  const { t } = useTranslation("sittings");
  const isOverdue = state === "planned" && due_on !== null && due_on < today();
  return (
    <Badge tone={isOverdue ? "caution" : TONES[state]}>
      {t(`state.${isOverdue ? "overdue" : state}`)}
    </Badge>
  );
}

export function SittingRow({ sitting, namesTaker }: { sitting: Summary; namesTaker?: boolean }) {
  const { t } = useTranslation("sittings");
  const { day, date } = useDates();
  const { id, due_on, tests_given: given, tests_left: left } = sitting;
  const when = due_on ? t("dueOn", { day: date(due_on) }) : day(sitting.created_at);
  const details = [
    namesTaker && when,
    given + left > 0 && t("progress", { given, total: given + left }),
  ];
  return (
    <ListRow
      title={<Link to={`/sittings/${id}`}>{namesTaker ? sitting.test_taker_code : when}</Link>}
      badge={<StateBadge sitting={sitting} />}
      detail={[...details, sitting.examiner].filter(Boolean).join(" · ")}
    />
  );
}

export function SittingsOf({ takerId }: { takerId: string }) {
  const { t } = useTranslation("sittings");
  const { data, error } = useQuery(sittingsQuery({ test_taker_id: takerId }));
  if (!data?.length) return <ErrorNotice error={error} />;
  return (
    <>
      <h2>{t("list")}</h2>
      <Paged entries={data} size={5} label={t("list")}>
        {(page) => (
          <List label={t("list")}>
            {page.map((sitting) => (
              <SittingRow key={sitting.id} sitting={sitting} />
            ))}
          </List>
        )}
      </Paged>
    </>
  );
}

export function BatteryLink({ takerId }: { takerId: string }) {
  const { t } = useTranslation("sittings");
  return (
    <Link to={`/test-takers/${takerId}/battery`} className={buttonClass()}>
      <Layers />
      {t("new.title")}
    </Link>
  );
}
