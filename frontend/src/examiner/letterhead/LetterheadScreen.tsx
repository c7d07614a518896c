import { useSuspenseQuery } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Card, Hint, Row } from "../../ui/Layout";
import { LongTextField } from "../../ui/LongTextField";
import { Confirmation } from "../../ui/Notice";
import { svgAddress } from "../../ui/svgAddress";
import { useFields } from "../../ui/useFields";
import { api, sending, useChange } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { UnsavedGuard } from "../shell/UnsavedGuard";

export default function LetterheadScreen() {
  const { t } = useTranslation("letterhead");
  const { text, logo } = useSuspenseQuery({
    queryKey: ["letterhead"],
    queryFn: () => unwrap(api.GET("/api/v1/letterhead")),
  }).data;
  const [body, bind, form] = useFields({ text });
  const save = useChange(() => unwrap(api.PUT("/api/v1/letterhead", { body })), form.reset);
  const setLogo = useChange((file: File | null) =>
    unwrap(
      file
        ? api.PUT("/api/v1/letterhead/logo", sending(file))
        : api.DELETE("/api/v1/letterhead/logo"),
    ),
  );
  return (
    <Page title={t("title")} subtitle={t("about")}>
      <Card title={t("logo")}>
        {logo ? (
          <Row>
            <img src={svgAddress(logo.svg)} alt={t("logo")} height={60} />
          </Row>
        ) : (
          <Hint>{t("noLogo")}</Hint>
        )}
        <ErrorNotice error={setLogo.error} namespace="letterhead" />
        <Row>
          <FileTrigger
            acceptedFileTypes={["image/png", "image/jpeg", "image/gif", "image/webp"]}
            onSelect={(files) => files?.[0] && setLogo.mutate(files[0])}
          >
            <Button isPending={setLogo.isPending}>
              <Upload />
              {t("choose")}
            </Button>
          </FileTrigger>
          {logo && (
            <Button variant="quiet" onPress={() => setLogo.mutate(null)}>
              {t("remove")}
            </Button>
          )}
        </Row>
      </Card>
      <Card>
        <Form onSubmit={() => save.mutate()}>
          <LongTextField
            {...bind("text")}
            label={t("text")}
            hint={t("textHint")}
            maxLength={400}
            rows={5}
          />
          <ErrorNotice error={save.error} namespace="letterhead" />
          {save.isSuccess && !form.isEdited && <Confirmation>{t("saved")}</Confirmation>}
          <Row>
            <Button type="submit" variant="primary" isPending={save.isPending}>
              {t("common:save")}
            </Button>
          </Row>
        </Form>
      </Card>
      <UnsavedGuard when={form.isEdited} />
    </Page>
  );
}
