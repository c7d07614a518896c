import { useSuspenseQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Hint } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { NotForReaders } from "../access/readers";
import { api, useChange } from "../api";
import { useDates } from "../shell/dates";
import { FormDialog } from "../shell/FormDialog";
import { Paged } from "../shell/Paged";
import { nameOf, type Subject, useMayPublish, type Version, versionsQuery } from "./records";
import { Rescoring } from "./Rescoring";
import { useVersionText } from "./texts";

const A_PAGE = 10;

export function Versions({ subject }: { subject: Subject }) {
  const { t } = useTranslation("calibration");
  const { dayAndTime } = useDates();
  const describe = useVersionText();
  const mayPublish = useMayPublish(subject);
  const versions = useSuspenseQuery(versionsQuery(subject)).data;
  const [chosen, setChosen] = useState<Version>();
  const [current] = versions;

  function action(version: Version) {
    if (!mayPublish || version.calibration?.id === current?.calibration?.id) return <></>;
    return (
      <Button
        aria-label={`${t("versions.goBack")}: ${t("versions.number", { number: version.number })}`}
        onPress={() => setChosen(version)}
      >
        <Undo2 />
        {t("versions.goBack")}
      </Button>
    );
  }

  return (
    <>
      <h2>{t("versions.title")}</h2>
      <Paged entries={versions} size={A_PAGE} label={t("versions.title")}>
        {(page) => (
          <List label={t("versions.title")}>
            {page.map((version) => (
              <ListRow
                key={version.number}
                title={t("versions.number", { number: version.number })}
                badge={version === current && <Badge tone="success">{t("versions.inUse")}</Badge>}
                detail={
                  <>
                    <div>{describe(version)}</div>
                    {version.published_at &&
                      t("versions.published", { when: dayAndTime(version.published_at) })}
                  </>
                }
                actions={action(version)}
              />
            ))}
          </List>
        )}
      </Paged>
      {!mayPublish && (
        <NotForReaders>
          <Hint>{t("publish.adminsOnly")}</Hint>
        </NotForReaders>
      )}
      {versions.length > 1 && (
        <NotForReaders>
          <Rescoring subject={subject} />
        </NotForReaders>
      )}
      {chosen && <GoBack subject={subject} version={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function GoBack(props: { subject: Subject; version: Version; onClose: () => void }) {
  const { subject, version, onClose } = props;
  const { t } = useTranslation("calibration");
  const describe = useVersionText();
  const body = { ...nameOf(subject), parameters_of: version.number };
  const restore = useChange(
    () => unwrap(api.POST("/api/v1/instrument-versions", { body })),
    onClose,
  );
  return (
    <FormDialog
      title={t("versions.goBackTitle", { number: version.number })}
      change={restore}
      namespace="calibration"
      submitLabel={t("versions.goBack")}
      onSubmit={() => restore.mutate()}
      onClose={onClose}
    >
      <p>
        <strong>{describe(version)}</strong>
      </p>
      <p>{t("publish.effect")}</p>
      {subject.form === null && <p>{t("publish.quizEffect")}</p>}
    </FormDialog>
  );
}
