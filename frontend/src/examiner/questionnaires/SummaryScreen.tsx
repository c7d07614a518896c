import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Download, MessageSquareHeart } from "lucide-react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button, buttonClass } from "../../ui/Button";
import { Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { NotForReaders } from "../access/readers";
import { useMe } from "../access/useMe";
import { api } from "../api";
import { NothingYet } from "../shell/AddButton";
import { download } from "../shell/download";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { Tabs } from "../shell/Tabs";
import { RatingList } from "./RatingList";
import { nameIn, NAMES, RATED_BY_EXAMINERS } from "./records";
import { SummaryTables } from "./SummaryTables";

export default function SummaryScreen({ id }: { id?: string }) {
  const { t } = useTranslation(["questionnaires", ...NAMES]);
  const name = nameIn(id ?? "uas");
  const { role } = useMe();
  const params = {
    path: { name },
    query: { time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone },
  };
  const { data: summary } = useSuspenseQuery({
    queryKey: ["summaries", params],
    queryFn: () => unwrap(api.GET("/api/v1/questionnaires/{name}/summary", { params })),
  });
  const csv = useMutation({
    mutationFn: () =>
      download(api.GET("/api/v1/questionnaires/{name}/summary.csv", { params, parseAs: "blob" })),
  });
  const isRated = RATED_BY_EXAMINERS.includes(name);
  const isEmpty = summary.groups.length === 0;
  const tabs = NAMES.map((each) => ({
    to: each === name && !id ? "/questionnaires" : `/questionnaires/${each}`,
    label: t(`${each}:name`),
  }));

  return (
    <Page title={t("title")} subtitle={t("subtitle")}>
      <Tabs label={t("title")} tabs={tabs} />
      <p>{t(`${name}:description`)}</p>
      <Row>
        {isRated && (
          <NotForReaders>
            <Link
              to={`/questionnaires/${name}/rate`}
              className={buttonClass({ variant: "primary" })}
            >
              {t("rating.open")}
            </Link>
          </NotForReaders>
        )}
        {!isEmpty && (
          <Button isPending={csv.isPending} onPress={() => csv.mutate()}>
            <Download />
            {t("download")}
          </Button>
        )}
        {role === "admin" && (
          <Link to={`/questionnaires/${name}/wording`} className={buttonClass()}>
            {t("wording.title")}
          </Link>
        )}
      </Row>
      <ErrorNotice error={csv.error} />
      {isEmpty ? (
        <NothingYet
          Icon={MessageSquareHeart}
          title={t("empty.title")}
          text={isRated ? t("empty.examiners") : t("empty.testTakers")}
        />
      ) : (
        <>
          <Notice>
            {summary.groups.some(({ wording }) => wording.name === null) && `${t("ownWording")} `}
            {t("benchmarks")}
          </Notice>
          <SummaryTables summary={summary} />
          {isRated && <RatingList name={name} />}
        </>
      )}
    </Page>
  );
}
