import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CalendarCheck } from "lucide-react";
import { Fragment } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { buttonClass } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { Hint } from "../../ui/Layout";
import { List } from "../../ui/List";
import { Notice } from "../../ui/Notice";
import { api } from "../api";
import { SessionRow } from "../sessions/SessionList";
import { today, useDates } from "../shell/dates";
import { Page } from "../shell/Page";
import { FOLLOW_INTERVAL_MS } from "../shell/queries";
import { SittingRow } from "../sittings/SittingList";

const LISTS = ["under_way", "due", "to_sign", "upcoming"] as const;

export default function TodayScreen() {
  const { t } = useTranslation(["today", "sittings"]);
  const { date } = useDates();
  const { data } = useSuspenseQuery({
    queryKey: ["today"],
    queryFn: () => unwrap(api.GET("/api/v1/today", { params: { query: { day: today() } } })),
    refetchInterval: FOLLOW_INTERVAL_MS,
  });
  const singles = (name: string) => (name === "under_way" ? data.single_tests : []);
  const filled = LISTS.filter((name) => data[name].total + singles(name).length > 0);

  return (
    <Page title={t("title")} subtitle={date(today())}>
      {data.flagged.length > 0 && (
        <>
          <h2>{t("flagged")}</h2>
          <Notice tone="danger" role="alert">
            {t("flaggedText")}
          </Notice>
          <List label={t("flagged")}>
            {data.flagged.map((session) => (
              <SessionRow key={session.id} session={session} namesTaker />
            ))}
          </List>
        </>
      )}
      {filled.length + data.flagged.length === 0 && (
        <EmptyState Icon={CalendarCheck} text={t("empty")}>
          <Link to="/test-takers" className={buttonClass({ variant: "primary" })}>
            {t("shell:home")}
          </Link>
        </EmptyState>
      )}
      {filled.map((name) => {
        const { items, total } = data[name];
        return (
          <Fragment key={name}>
            <h2>{t(name)}</h2>
            <List label={t(name)}>
              {items.map((sitting) => (
                <SittingRow key={sitting.id} sitting={sitting} namesTaker />
              ))}
              {singles(name).map((session) => (
                <SessionRow key={session.id} session={session} namesTaker />
              ))}
            </List>
            {total > items.length && <Hint>{t("more", { shown: items.length, total })}</Hint>}
          </Fragment>
        );
      })}
    </Page>
  );
}
