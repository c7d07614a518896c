import { useSuspenseQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { EmptyState } from "../../ui/EmptyState";
import { ListRow } from "../../ui/List";
import { api } from "../api";
import { instrumentsQuery, useInstrumentTexts } from "../sessions/instruments";
import { AddButton } from "../shell/AddButton";
import { ArchivableList } from "../shell/ArchivableList";
import { Confirm } from "../shell/Confirm";
import { useDates } from "../shell/dates";
import { Page } from "../shell/Page";
import { NewKeyDialog, RIGHTS } from "./NewKeyDialog";

export default function ListScreen() {
  const { t } = useTranslation("api-keys");
  const { dayAndTime } = useDates();
  const [isAdding, setAdding] = useState(false);
  const keys = useSuspenseQuery({
    queryKey: ["api-keys"],
    queryFn: () => unwrap(api.GET("/api/v1/api-keys")),
  }).data;
  const offered = useSuspenseQuery(instrumentsQuery).data.map(({ name }) => name);
  const textsOf = useInstrumentTexts(offered);
  const current = keys.filter((key) => !key.revoked_at);
  const add = <AddButton label={t("add")} onPress={() => setAdding(true)} />;

  return (
    <Page title={t("title")} actions={current.length > 0 && add}>
      {current.length === 0 && (
        <EmptyState Icon={KeyRound} text={t("about")}>
          {add}
        </EmptyState>
      )}
      <ArchivableList
        label={t("title")}
        archivedLabel={t("revokedKeys")}
        current={current}
        archived={keys.filter((key) => key.revoked_at)}
        nameOf={({ app, hint }) => `${app} ${hint}`}
        row={({ id, app, hint, instruments, last_used_at, revoked_at, ...rights }) => (
          <ListRow
            key={id}
            title={`${app} · …${hint}`}
            detail={
              <>
                <p>{instruments.map((name) => textsOf(name).name).join(", ")}</p>
                {RIGHTS.map((right) => rights[right] && <p key={right}>{t(`rights.${right}`)}</p>)}
                {last_used_at ? t("used", { moment: dayAndTime(last_used_at) }) : t("unused")}
                {revoked_at && ` · ${t("revoked", { moment: dayAndTime(revoked_at) })}`}
              </>
            }
            actions={
              !revoked_at && (
                <Confirm
                  label={t("revoke")}
                  subject={`${app} …${hint}`}
                  namespace="api-keys"
                  action={() =>
                    unwrap(
                      api.DELETE("/api/v1/api-keys/{key_id}", { params: { path: { key_id: id } } }),
                    )
                  }
                >
                  {t("revokeText")}
                </Confirm>
              )
            }
          />
        )}
      />
      {isAdding && (
        <NewKeyDialog
          offered={offered.map((name) => ({ name, label: textsOf(name).name }))}
          onClose={() => setAdding(false)}
        />
      )}
    </Page>
  );
}
