import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { LibraryBig, Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { ListRow } from "../../ui/List";
import { NotForReaders } from "../access/readers";
import { ArchivableList } from "../shell/ArchivableList";
import { useDates } from "../shell/dates";
import { Page } from "../shell/Page";
import { BankBadges } from "./BankPage";
import { banksQuery } from "./records";
import { useNewBank } from "./useNewBank";

export default function ListScreen() {
  const { t } = useTranslation(["banks", "quiz"]);
  const { day } = useDates();
  const current = useSuspenseQuery(banksQuery(false)).data;
  const archived = useSuspenseQuery(banksQuery(true)).data;
  const [isAdding, setAdding] = useState(false);
  const { ways, dialogs } = useNewBank();
  return (
    <Page
      title={t("title")}
      actions={
        current.length > 0 && (
          <NotForReaders>
            <Button variant="primary" aria-expanded={isAdding} onPress={() => setAdding(!isAdding)}>
              <Plus />
              {t("new.add")}
            </Button>
          </NotForReaders>
        )
      }
    >
      {current.length === 0 && (
        <EmptyState Icon={LibraryBig} title={t("empty.title")} text={t("empty.text")} />
      )}
      <NotForReaders>{(isAdding || current.length === 0) && ways}</NotForReaders>
      <ArchivableList
        label={t("title")}
        current={current}
        archived={archived}
        nameOf={({ title }) => title}
        row={(bank) => (
          <ListRow
            key={bank.id}
            title={<Link to={`/banks/${bank.id}`}>{bank.title}</Link>}
            badge={<BankBadges bank={bank} />}
            detail={`${t("questionCount", { count: bank.question_count })} · ${day(bank.updated_at)}`}
          />
        )}
      />
      {dialogs}
    </Page>
  );
}
