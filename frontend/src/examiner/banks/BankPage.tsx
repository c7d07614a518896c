import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Badge } from "../../ui/Notice";
import { Page } from "../shell/Page";
import { Tabs } from "../shell/Tabs";
import type { Bank } from "./records";

const TABS = {
  questions: "",
  settings: "/settings",
  design: "/design",
  publishing: "/publishing",
  monitor: "/monitor",
};

export function BankPage({ bank, children }: { bank: Bank; children: ReactNode }) {
  const { t } = useTranslation(["banks", "quiz"]);
  const adapts = bank.settings.questionnaire?.adaptive ?? true;
  return (
    <Page
      title={bank.title}
      back={{ to: "/banks", label: t("title") }}
      subtitle={
        <>
          {t("questionCount", { count: bank.question_count })} <BankBadges bank={bank} />
        </>
      }
    >
      <Tabs
        label={bank.title}
        tabs={Object.entries(TABS)
          .filter(([name]) => name !== "monitor" || bank.published_version)
          .filter(([name]) => adapts || (name !== "monitor" && name !== "design"))
          .map(([name, path]) => ({
            to: `/banks/${bank.id}${path}`,
            label: t(`tabs.${name}`),
          }))}
      />
      {children}
    </Page>
  );
}

export function BankBadges({ bank }: { bank: Bank }) {
  const { t } = useTranslation("banks");
  const number = bank.published_version;
  return (
    <>
      {bank.settings.questionnaire && <Badge tone="note">{t("new.questionnaire")}</Badge>}{" "}
      {bank.archived ? (
        <Badge>{t("shell:archived")}</Badge>
      ) : number === null ? (
        <Badge>{t("state.draft")}</Badge>
      ) : (
        <Badge tone="success">{t("state.published", { number })}</Badge>
      )}{" "}
      {number !== null && bank.has_unpublished_changes && (
        <Badge tone="caution">{t("state.changed")}</Badge>
      )}{" "}
      {bank.model_written && <Badge tone="note">{t("modelWritten")}</Badge>}
    </>
  );
}
