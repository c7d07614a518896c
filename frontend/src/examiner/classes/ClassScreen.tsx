import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "../../ui/Notice";
import { SharingButton } from "../sharing/SharingButton";
import { EditButton } from "../shell/EditButton";
import { Page } from "../shell/Page";
import { Assignments } from "./Assignments";
import { ClassDialog } from "./ClassDialog";
import { Joining } from "./Joining";
import { Pupils } from "./Pupils";
import { useClass } from "./records";

export default function ClassScreen({ id }: { id: string }) {
  const { t } = useTranslation(["classes", "quiz", "banks"]);
  const schoolClass = useClass(id);
  const [isEditing, setEditing] = useState(false);
  const close = () => setEditing(false);
  return (
    <Page
      title={schoolClass.name}
      subtitle={t("pupilCount", { count: schoolClass.pupil_count })}
      back={{ to: "/classes", label: t("title") }}
      actions={
        <>
          <SharingButton kind="class" id={id} />
          <EditButton onPress={() => setEditing(true)} />
        </>
      }
    >
      {schoolClass.archived ? (
        <Notice tone="caution">{t("archiveHint")}</Notice>
      ) : (
        schoolClass.join_code && <Joining schoolClass={schoolClass} />
      )}
      <Assignments schoolClass={schoolClass} />
      <Pupils schoolClass={schoolClass} />
      {isEditing && <ClassDialog existing={schoolClass} onDone={close} onClose={close} />}
    </Page>
  );
}
