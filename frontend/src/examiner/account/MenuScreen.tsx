import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Row } from "../../ui/Layout";
import { Confirmation } from "../../ui/Notice";
import { useFields } from "../../ui/useFields";
import { useMe } from "../access/useMe";
import { api, useChange } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { PurposesField } from "../shell/purposes";
import { UnsavedGuard } from "../shell/UnsavedGuard";

export default function MenuScreen() {
  const { t } = useTranslation("shell");
  const [body, bind, form] = useFields({ purposes: useMe().purposes });
  const save = useChange(() => unwrap(api.PATCH("/api/v1/me", { body })), form.reset);
  return (
    <Page title={t("menu")}>
      <Card>
        <PurposesField {...bind("purposes")} />
        <ErrorNotice error={save.error} />
        {save.isSuccess && !form.isEdited && <Confirmation>{t("purposes.saved")}</Confirmation>}
        <Row>
          <Button
            variant="primary"
            isDisabled={!form.isEdited}
            isPending={save.isPending}
            onPress={() => save.mutate()}
          >
            {t("purposes.save")}
          </Button>
        </Row>
      </Card>
      <UnsavedGuard when={form.isEdited} />
    </Page>
  );
}
