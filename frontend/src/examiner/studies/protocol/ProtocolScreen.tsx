import { Copy } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { languageNames } from "../../../i18n/languages";
import { Button } from "../../../ui/Button";
import { Disclosure } from "../../../ui/Disclosure";
import { Card, Facts, Hint, Row } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { PlainText } from "../../../ui/PlainText";
import { Table } from "../../../ui/Table";
import { NotForReaders, useIsReader } from "../../access/readers";
import { useDates } from "../../shell/dates";
import { Paged } from "../../shell/Paged";
import { NewStudyDialog } from "../dialogs";
import { type Study, useStudy } from "../records";
import styles from "../studies.module.css";
import { StudyPage } from "../StudyPage";
import { ProtocolEditor } from "./ProtocolEditor";
import { useDraft } from "./useDraft";
import { useTaskName } from "./useTaskName";

export default function ProtocolScreen({ id }: { id: string }) {
  const study = useStudy(id);
  const isReader = useIsReader();
  return (
    <StudyPage study={study}>
      {study.frozen_at || isReader ? <Overview study={study} /> : <ProtocolEditor study={study} />}
      <Schedules study={study} />
    </StudyPage>
  );
}

function Overview({ study }: { study: Study }) {
  const { protocol, frozen_at } = study;
  const { t } = useTranslation("studies");
  const { day } = useDates();
  const [isCopying, setCopying] = useState(false);
  const { form, edited } = useDraft(study);
  const windows = protocol.visits.map(({ opens_day, closes_day }, place) => ({
    label: t("visit", { number: place + 1 }),
    value: t(place ? "protocol.laterDays" : "protocol.firstDays", { opens_day, closes_day }),
  }));
  return (
    <>
      {frozen_at && <Notice>{t("protocol.frozen", { day: day(frozen_at) })}</Notice>}
      {form.isEdited && (
        <Notice tone="caution">
          <p>{t("protocol.editsLeftOut")}</p>
          <Button onPress={form.reset}>{t("shell:unsaved.discard")}</Button>
        </Notice>
      )}
      <Card title={t("tabs.protocol")}>
        <Facts
          facts={[
            ...windows,
            {
              label: t("protocol.allocation"),
              value: t(`protocol.allocations.${protocol.allocation ?? "sequence"}`),
            },
            {
              label: t("protocol.devices"),
              value:
                protocol.devices?.map((it) => t(`devices.${it}`)).join(", ") || t("devices.any"),
            },
            { label: t("protocol.language"), value: languageNames[protocol.language] },
            { label: t("protocol.version"), value: protocol.consent?.version },
          ]}
        />
        <Disclosure title={t("protocol.consentText")}>
          <PlainText text={protocol.consent?.text ?? ""} />
        </Disclosure>
        <NotForReaders>
          <Row>
            <Button onPress={() => setCopying(true)}>
              <Copy />
              {t("protocol.copy")}
            </Button>
          </Row>
        </NotForReaders>
      </Card>
      {isCopying && (
        <NewStudyDialog
          protocol={form.isEdited ? edited : protocol}
          onClose={() => setCopying(false)}
        />
      )}
    </>
  );
}

function Schedules({ study }: { study: Study }) {
  const { t } = useTranslation("studies");
  const taskName = useTaskName(study.protocol);
  const numbered = study.schedules.map((batteries, place) => ({ batteries, number: place + 1 }));
  const visits = study.protocol.visits.map((_, place) => t("visit", { number: place + 1 }));
  return (
    <Card title={t("protocol.schedules", { number: numbered.length })}>
      <Hint>{t("protocol.schedulesHint")}</Hint>
      <Paged entries={numbered} size={4}>
        {(page) => (
          <Table
            caption={t("protocol.schedulesCaption")}
            columns={[t("schedule"), ...visits].map((title) => ({ title }))}
            rows={page.map(({ number, batteries }) => [
              number,
              ...batteries.map((battery, visit) => (
                <ol key={visit} className={styles.order}>
                  {battery.map((task, place) => (
                    <li key={place}>{taskName(task)}</li>
                  ))}
                </ol>
              )),
            ])}
          />
        )}
      </Paged>
    </Card>
  );
}
