import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "../../ui/Notice";
import { ExportButton } from "../exports/ExportButton";
import { SharingButton } from "../sharing/SharingButton";
import { EditButton } from "../shell/EditButton";
import { Page } from "../shell/Page";
import { Tabs } from "../shell/Tabs";
import { EditStudyDialog } from "./dialogs";
import type { Study } from "./records";

const TABS = { participants: "", protocol: "/protocol", online: "/online", summary: "/summary" };

export function StudyPage({ study, children }: { study: Study; children: ReactNode }) {
  const { t } = useTranslation("studies");
  const [isEditing, setEditing] = useState(false);
  return (
    <Page
      title={study.title}
      subtitle={study.frozen_at ? t("enrolled", { number: study.enrolled }) : t("draft")}
      back={{ to: "/studies", label: t("title") }}
      actions={
        <>
          {study.frozen_at && <ExportButton selection={{ study_id: study.id }} />}
          <SharingButton kind="study" id={study.id} />
          <EditButton onPress={() => setEditing(true)} />
        </>
      }
    >
      <Tabs
        label={study.title}
        tabs={Object.entries(TABS).map(([name, path]) => ({
          to: `/studies/${study.id}${path}`,
          label: t(`tabs.${name}`),
        }))}
      />
      {study.archived && <Notice tone="caution">{t("archiveHint")}</Notice>}
      {children}
      {isEditing && <EditStudyDialog study={study} onClose={() => setEditing(false)} />}
    </Page>
  );
}
