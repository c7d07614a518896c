import { DoorOpen, Play } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { folderOf } from "../../instruments/quiz/name";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import { WaitingTests } from "../../ui/WaitingTests";
import { useExaminerTexts } from "../menu/useExaminerTexts";

interface Props {
  door: Schemas["SittingDoor"];
  change: (key: number, wanted: Schemas["TestChange"]) => Promise<unknown>;
  begin: () => void;
  leave: () => void;
  close: () => void;
}

/** Behind the padlock between two tests. */
export function SittingMenu({ door: { waiting }, change, begin, leave, close }: Props) {
  const { t, language } = useExaminerTexts();
  const folders = waiting.map(({ instrument }) => folderOf(instrument));
  const names = useTranslation(["runner", ...new Set(folders)], { lng: language });
  const [hasFailed, setFailed] = useState(false);
  const tests = waiting.map((test, place) => ({
    ...test,
    name: test.title ?? names.t(`name`, { ns: folders[place] }),
  }));
  return (
    <Dialog title={t("menu.title")} onClose={close}>
      <WaitingTests
        tests={tests}
        language={language}
        onChange={(key, wanted) =>
          void change(key, wanted).then(
            () => setFailed(false),
            () => setFailed(true),
          )
        }
      />
      {hasFailed && (
        <Notice tone="danger" role="alert">
          {t("sitting.unchanged")}
        </Notice>
      )}
      <Button size="large" onPress={begin}>
        <Play /> {t("sitting.now")}
      </Button>
      <Button size="large" onPress={leave}>
        <DoorOpen /> {t("sitting.another_day")}
      </Button>
      <Button variant="quiet" onPress={close}>
        {t("common:close")}
      </Button>
    </Dialog>
  );
}
