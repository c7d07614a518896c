import { useTranslation } from "react-i18next";

import { useMe } from "../access/useMe";
import { Page } from "../shell/Page";
import { TwoSteps } from "./TwoSteps";

/** Takes the place of every screen until a required second step is on. */
export default function EnrolScreen() {
  const { t } = useTranslation("account");
  const { organisation } = useMe();
  return (
    <Page title={t("required.title")} subtitle={t("required.text", { organisation })}>
      <TwoSteps />
    </Page>
  );
}
