import { useTranslation } from "react-i18next";

import { Button } from "../ui/Button";
import { Card } from "../ui/Layout";

/** Safari on iOS, whose home-screen apps start with empty storage. Elsewhere any icon will do. */
export const canMakeIcon = "standalone" in navigator && !navigator.standalone;

export function MakeIcon({ returnCode }: { returnCode: string }) {
  const { t } = useTranslation("pupil");
  const link = new URLSearchParams({ return: returnCode, icon: "1" });
  return <Button onPress={() => location.replace(`/join#${link}`)}>{t("icon.make")}</Button>;
}

export function IconSteps() {
  const { t } = useTranslation("pupil");
  return (
    <>
      <h1>{t("icon.make")}</h1>
      <Card>
        <p>{t("icon.steps")}</p>
        <p>{t("icon.own")}</p>
        <Button variant="primary" size="large" onPress={() => location.replace("/join")}>
          {t("icon.done")}
        </Button>
      </Card>
    </>
  );
}
