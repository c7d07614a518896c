import { useTranslation } from "react-i18next";

import { Disclosure } from "../../../ui/Disclosure";
import { Blueprint } from "./Blueprint";
import { MoreSettings } from "./MoreSettings";
import type { Bind } from "./typed";

export function FoldedSettings({ bind, topics }: { bind: Bind; topics: string[] }) {
  const { t } = useTranslation("banks");
  return (
    <>
      <Disclosure title={t("blueprint.title")}>
        <Blueprint bind={bind} topics={topics} />
      </Disclosure>
      <Disclosure title={t("settings.more")}>
        <MoreSettings bind={bind} topics={topics} />
      </Disclosure>
    </>
  );
}
