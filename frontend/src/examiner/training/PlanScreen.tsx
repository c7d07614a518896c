import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { buttonClass } from "../../ui/Button";
import { List, ListRow } from "../../ui/List";
import { NotForReaders } from "../access/readers";
import { api } from "../api";
import { useInstrumentTexts } from "../sessions/instruments";
import { StatusBadge } from "../sessions/SessionList";
import { useDates } from "../shell/dates";
import { Page } from "../shell/Page";
import { Paged } from "../shell/Paged";
import { FOLLOW_INTERVAL_MS } from "../shell/queries";
import { Access } from "./Access";
import { Progress } from "./Progress";

export default function PlanScreen({ id }: { id: string }) {
  const { t } = useTranslation(["training-plans", "sessions"]);
  const { day, dayAndTime } = useDates();
  const params = { path: { plan_id: id } };
  const { data: plan } = useSuspenseQuery({
    queryKey: ["training-plans", id],
    queryFn: () => unwrap(api.GET("/api/v1/training-plans/{plan_id}", { params })),
    refetchInterval: FOLLOW_INTERVAL_MS,
  });
  const { name } = useInstrumentTexts([plan.instrument])(plan.instrument);
  const begun = plan.sessions.filter(({ started_at }) => started_at);

  return (
    <Page
      title={t("plan", { name: plan.title ?? name })}
      tabTitle={t("title")}
      subtitle={t("built", { day: day(plan.created_at) })}
      back={{ to: `/test-takers/${plan.test_taker_id}`, label: plan.test_taker_code }}
      actions={
        <>
          <Link to={`/sessions/${plan.assessment_id}/report`} className={buttonClass()}>
            {t("assessment")}
          </Link>
          {begun[0] && (
            <Link to={`/sessions/${begun[0].id}/report`} className={buttonClass()}>
              {t("report")}
            </Link>
          )}
        </>
      }
    >
      <NotForReaders>
        <Access plan={plan} />
      </NotForReaders>
      <Progress standing={plan.standing} />
      <h2>{t("sessions")}</h2>
      {begun.length === 0 && <p>{t("noSessions")}</p>}
      <Paged entries={begun}>
        {(page) =>
          page.length > 0 && (
            <List label={t("sessions")}>
              {page.map(({ id, number, status, started_at }) => (
                <ListRow
                  key={id}
                  title={<Link to={`/sessions/${id}/report`}>{t("session", { number })}</Link>}
                  badge={<StatusBadge status={status} />}
                  detail={started_at && dayAndTime(started_at)}
                />
              ))}
            </List>
          )
        }
      </Paged>
    </Page>
  );
}
