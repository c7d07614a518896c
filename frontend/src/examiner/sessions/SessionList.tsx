import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { type ReactNode, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { List, ListRow } from "../../ui/List";
import { Loading } from "../../ui/Loading";
import { Badge } from "../../ui/Notice";
import { Pager } from "../../ui/Pager";
import { PAGE_SIZE } from "../api";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { InstrumentIcon, useInstrumentTexts } from "./instruments";
import { type Session, type SessionFilter, sessionsQuery } from "./records";
import { useWithRespondent } from "./Respondent";

const TONES = { running: "note", completed: "success", stopped: "caution" } as const;

export function StatusBadge({ status }: { status: keyof typeof TONES }) {
  const { t } = useTranslation("sessions");
  return <Badge tone={TONES[status]}>{t(`status.${status}`)}</Badge>;
}

export function SessionList({ filter, empty }: { filter: SessionFilter; empty: ReactNode }) {
  const { t } = useTranslation("sessions");
  // Another filter starts again from the first page.
  const asked = JSON.stringify(filter);
  const [place, setPlace] = useState({ asked, offset: 0 });
  if (place.asked !== asked) setPlace({ asked, offset: 0 });
  const offset = place.asked === asked ? place.offset : 0;
  const setOffset = (to: number) => setPlace({ asked, offset: to });
  const { data, error } = useQuery({
    ...sessionsQuery(filter, offset),
    placeholderData: keepPreviousData,
  });
  if (error) return <ErrorNotice error={error} />;
  if (!data) return <Loading />;
  if (data.total === 0) return empty;
  return (
    <Suspense fallback={<Loading />}>
      <List label={t("title")}>
        {data.items.map((session) => (
          <SessionRow key={session.id} session={session} namesTaker={!filter.test_taker_id} />
        ))}
      </List>
      <Pager offset={offset} limit={PAGE_SIZE} total={data.total} onChange={setOffset} />
    </Suspense>
  );
}

export function SessionRow({ session, namesTaker }: { session: Session; namesTaker: boolean }) {
  const { t } = useTranslation("sessions");
  const { dayAndTime } = useDates();
  const texts = useInstrumentTexts([session.instrument])(session.instrument);
  const name = useWithRespondent()(session.title ?? texts.name, session.options.respondent);
  // No count of right answers: in an adaptive test it says little, and would be read as a score.
  const details = [
    dayAndTime(session.created_at),
    texts.form(session.form),
    session.stopped_because && t(`reasons.${session.stopped_because}`),
    session.examiner,
  ];
  return (
    <ListRow
      picture={<InstrumentIcon instrument={session.instrument} />}
      title={
        <Link to={`/sessions/${session.id}/report`}>
          {namesTaker && session.test_taker_code ? `${session.test_taker_code} · ${name}` : name}
        </Link>
      }
      badge={
        <>
          <StatusBadge status={session.status} />
          {session.alerted_at && <Badge tone="danger">{t("flagged")}</Badge>}
        </>
      }
      detail={details.filter(Boolean).join(" · ")}
    />
  );
}
