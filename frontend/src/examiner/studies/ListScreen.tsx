import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { api, everyPage } from "../api";
import { AddButton, NothingYet } from "../shell/AddButton";
import { ArchivableList } from "../shell/ArchivableList";
import { Page } from "../shell/Page";
import { NewStudyDialog } from "./dialogs";

function useStudies(archived: boolean) {
  return useSuspenseQuery({
    queryKey: ["studies", { archived }],
    queryFn: () =>
      everyPage((page) =>
        unwrap(api.GET("/api/v1/studies", { params: { query: { ...page, archived } } })),
      ),
  }).data;
}

export default function ListScreen() {
  const { t } = useTranslation("studies");
  const lists = { current: useStudies(false), archived: useStudies(true) };
  const [isAdding, setAdding] = useState(false);
  const isEmpty = lists.current.length === 0;
  const add = <AddButton label={t("add")} onPress={() => setAdding(true)} />;
  return (
    <Page title={t("title")} actions={!isEmpty && add}>
      {isEmpty && (
        <NothingYet Icon={FlaskConical} title={t("empty.title")} text={t("empty.text")}>
          {add}
        </NothingYet>
      )}
      <ArchivableList
        {...lists}
        label={t("title")}
        nameOf={({ title }) => title}
        row={({ id, title, enrolled, frozen_at }) => (
          <ListRow
            key={id}
            title={<Link to={`/studies/${id}`}>{title}</Link>}
            badge={!frozen_at && <Badge>{t("draft")}</Badge>}
            detail={t("enrolled", { number: enrolled })}
          />
        )}
      />
      {isAdding && <NewStudyDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
