import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Play, SearchX, UsersRound } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { buttonClass } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { SelectField } from "../../ui/Field";
import { List, ListRow } from "../../ui/List";
import { Loading } from "../../ui/Loading";
import { Badge } from "../../ui/Notice";
import { Pager } from "../../ui/Pager";
import { SearchField } from "../../ui/SearchField";
import { useSettled } from "../../ui/useSettled";
import { useIsReader } from "../access/readers";
import { api, PAGE_SIZE } from "../api";
import { AddButton, NothingYet } from "../shell/AddButton";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { FirstTasks } from "../shell/purposes";
import styles from "./ListScreen.module.css";
import { ORIGINS, type TestTaker } from "./records";
import { TestTakerDialog } from "./TestTakerDialog";

export default function ListScreen() {
  const { t } = useTranslation("test-takers");

  const [isAdding, setAdding] = useState(false);
  // The search stays out of the address, or the browser's history would keep people's codes.
  const [typed, setTyped] = useState("");
  const search = useSettled(typed.trim());
  const [origin, setOrigin] = useState<TestTaker["origin"] | "">("");
  const [place, setPlace] = useState({ search, origin, offset: 0 });
  const offset = place.search === search && place.origin === origin ? place.offset : 0;
  const query = { search, origin: origin || undefined, offset, limit: PAGE_SIZE };
  const { data, error } = useQuery({
    queryKey: ["test-takers", query],
    queryFn: async () => ({
      ...query,
      ...(await unwrap(api.GET("/api/v1/test-takers", { params: { query } }))),
    }),
    placeholderData: keepPreviousData,
  });

  const hasNobody = data?.total === 0 && !data.search && !data.origin;
  const add = <AddButton label={t("add")} onPress={() => setAdding(true)} />;

  return (
    <Page title={t("title")} actions={(data || error) && !hasNobody && add}>
      {hasNobody && <FirstTasks />}
      <div className={styles.filters}>
        <SearchField label={t("search")} value={typed} onChange={setTyped} />
        <SelectField
          label={t("show")}
          options={[
            { value: "", label: t(search ? "everyone" : "usual") },
            ...ORIGINS.map((value) => ({ value, label: t(`origins.${value}`) })),
          ]}
          value={origin}
          onChange={setOrigin}
        />
      </div>
      <ErrorNotice error={error} />
      {!data && !error && <Loading />}
      {hasNobody && (
        <NothingYet Icon={UsersRound} title={t("empty.title")} text={t("empty.text")}>
          {add}
        </NothingYet>
      )}
      {data?.total === 0 && !hasNobody && (
        <div role="status">
          <EmptyState
            Icon={SearchX}
            text={data.search ? t("noMatch", { search: data.search }) : t("noneOfKind")}
          />
        </div>
      )}
      {data && data.total > 0 && (
        <>
          <List label={t("title")}>
            {data.items.map((taker) => (
              <TestTakerRow key={taker.id} taker={taker} />
            ))}
          </List>
          <Pager {...data} onChange={(next) => setPlace({ search, origin, offset: next })} />
        </>
      )}
      {isAdding && <TestTakerDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}

function TestTakerRow({ taker }: { taker: TestTaker }) {
  const { t } = useTranslation("test-takers");
  const { day } = useDates();
  const isReader = useIsReader();
  const details = [
    taker.age_years !== null && t("common:years", { count: taker.age_years }),
    taker.last_session_at
      ? t("tested", { count: taker.session_count, day: day(taker.last_session_at) })
      : t("untested"),
  ];
  return (
    <ListRow
      title={<Link to={`/test-takers/${taker.id}`}>{taker.code}</Link>}
      badge={taker.origin !== "added" && <Badge>{t(`origin.${taker.origin}`)}</Badge>}
      detail={details.filter(Boolean).join(" · ")}
      actions={
        !isReader && (
          <Link
            to={`/test-takers/${taker.id}/start`}
            aria-label={`${t("start")}: ${taker.code}`}
            className={buttonClass()}
          >
            <Play />
            {t("start")}
          </Link>
        )
      }
    />
  );
}
