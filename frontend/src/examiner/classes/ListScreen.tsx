import { useSuspenseQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { School } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { ListRow } from "../../ui/List";
import { api, everyPage } from "../api";
import { AddButton, NothingYet } from "../shell/AddButton";
import { ArchivableList } from "../shell/ArchivableList";
import { Page } from "../shell/Page";
import { ClassDialog } from "./ClassDialog";

function useClasses(archived: boolean) {
  return useSuspenseQuery({
    queryKey: ["classes", { archived }],
    queryFn: () =>
      everyPage((page) =>
        unwrap(api.GET("/api/v1/classes", { params: { query: { ...page, archived } } })),
      ),
  }).data;
}

export default function ListScreen() {
  const { t } = useTranslation("classes");
  const navigate = useNavigate();
  const current = useClasses(false);
  const archived = useClasses(true);
  const [isAdding, setAdding] = useState(false);
  const add = <AddButton label={t("add")} onPress={() => setAdding(true)} />;
  return (
    <Page title={t("title")} actions={current.length > 0 && add}>
      {current.length === 0 && (
        <NothingYet Icon={School} title={t("empty.title")} text={t("empty.text")}>
          {add}
        </NothingYet>
      )}
      <ArchivableList
        label={t("title")}
        current={current}
        archived={archived}
        nameOf={({ name }) => name}
        row={({ id, name, pupil_count }) => (
          <ListRow
            key={id}
            title={<Link to={`/classes/${id}`}>{name}</Link>}
            detail={t("pupilCount", { count: pupil_count })}
          />
        )}
      />
      {isAdding && (
        <ClassDialog
          onClose={() => setAdding(false)}
          onDone={({ id }) => void navigate({ to: `/classes/${id}` })}
        />
      )}
    </Page>
  );
}
