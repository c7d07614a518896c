import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Combine, Plus, Ruler, Upload, UsersRound } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { buttonClass } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { Hint, Row } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { SearchField } from "../../ui/SearchField";
import { useMe } from "../access/useMe";
import { api, everyPage } from "../api";
import { Confirm } from "../shell/Confirm";
import { useFigures } from "../shell/figures";
import { Page } from "../shell/Page";
import { range, useAges, useScoreName } from "./texts";

async function everything() {
  const [norms, retests] = await Promise.all([
    everyPage((query) => unwrap(api.GET("/api/v1/norms", { params: { query } }))),
    everyPage((query) => unwrap(api.GET("/api/v1/retest-data", { params: { query } }))),
  ]);
  return { norms, retests };
}

export default function ListScreen() {
  const { t } = useTranslation("norms");
  const isAdmin = useMe().role === "admin";
  const { norms, retests } = useSuspenseQuery({ queryKey: ["norms"], queryFn: everything }).data;
  const [search, setSearch] = useState("");
  const shown = norms.filter(({ name, source }) =>
    `${name} ${source}`.toLowerCase().includes(search.trim().toLowerCase()),
  );

  return (
    <Page
      title={t("title")}
      subtitle={t("about")}
      actions={
        isAdmin && (
          <>
            <Link to="/norms/local" className={buttonClass()}>
              <UsersRound />
              {t("local.title")}
            </Link>
            <Link to="/norms/pool" className={buttonClass()}>
              <Combine />
              {t("pool.title")}
            </Link>
            <Link to="/norms/import" className={buttonClass({ variant: "primary" })}>
              <Upload />
              {t("import.title")}
            </Link>
          </>
        )
      }
    >
      {norms.length > 0 && <SearchField label={t("search")} value={search} onChange={setSearch} />}
      {shown.length === 0 ? (
        <EmptyState Icon={Ruler} text={norms.length > 0 ? t("noMatch") : t("empty")} />
      ) : (
        <List label={t("title")}>
          {shown.map((each) => (
            <NormsRow key={each.id} norms={each} />
          ))}
        </List>
      )}
      <h2>{t("retest.list")}</h2>
      <Hint>{t("retest.about")}</Hint>
      {retests.length > 0 && (
        <List label={t("retest.list")}>
          {retests.map((each) => (
            <RetestRow key={each.id} data={each} mayRetire={isAdmin && !each.retired_at} />
          ))}
        </List>
      )}
      {isAdmin && (
        <Row>
          <Link to="/norms/retest" className={buttonClass()}>
            <Plus />
            {t("retest.title")}
          </Link>
        </Row>
      )}
    </Page>
  );
}

function NormsRow({ norms }: { norms: Schemas["Norms"] }) {
  const { t } = useTranslation("norms");
  const sample = t("sample", { n: norms.n, ages: useAges()(norms.ages) });
  return (
    <ListRow
      title={<Link to={`/norms/${norms.id}`}>{norms.name}</Link>}
      badge={norms.retired_at && <Badge>{t("retired")}</Badge>}
      detail={`${useScoreName(norms.score)} · ${sample}`}
    />
  );
}

function RetestRow({ data, mayRetire }: { data: Schemas["RetestData"]; mayRetire: boolean }) {
  const { t } = useTranslation("norms");
  const { brief } = useFigures();
  const { n, mean_change, sd_change, min_days, max_days } = data.figures;
  const days = range([min_days, max_days]);
  const summary = t("retest.summary", {
    n,
    mean: brief(mean_change),
    sd: brief(sd_change),
    days,
  });
  const params = { path: { data_id: data.id } };
  return (
    <ListRow
      title={data.name}
      badge={data.retired_at && <Badge>{t("retired")}</Badge>}
      detail={[useScoreName(data.score), summary, data.source].join(" · ")}
      actions={
        <>
          {mayRetire && (
            <Confirm
              label={t("retire")}
              subject={data.name}
              namespace="norms"
              action={() => unwrap(api.POST("/api/v1/retest-data/{data_id}/retire", { params }))}
            >
              {t("retireWarning")}
            </Confirm>
          )}
        </>
      }
    />
  );
}
