import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { Hint, Row } from "../../ui/Layout";

/** Goes under the button of a form that uses `useKeptFields`. */
export function KeptNotice({ form }: { form: { isEdited: boolean; reset: () => void } }) {
  const { t } = useTranslation("shell");
  if (!form.isEdited) return null;
  return (
    <Row>
      <Hint>{t("unsaved.kept")}</Hint>
      <Button variant="quiet" onPress={form.reset}>
        {t("unsaved.discard")}
      </Button>
    </Row>
  );
}
