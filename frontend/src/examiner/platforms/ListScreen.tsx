import { useSuspenseQuery } from "@tanstack/react-query";
import { School } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { NamedCopyField } from "../../ui/CopyField";
import { Disclosure } from "../../ui/Disclosure";
import { EmptyState } from "../../ui/EmptyState";
import { TextField } from "../../ui/Field";
import { Card, Facts, Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { api, useChange } from "../api";
import { AddButton } from "../shell/AddButton";
import { Confirm } from "../shell/Confirm";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import { Page } from "../shell/Page";
import { FOLLOW_INTERVAL_MS } from "../shell/queries";
import { useCause } from "../shell/useCause";
import { DetailsDialog } from "./DetailsDialog";

export default function ListScreen() {
  const { t } = useTranslation("platforms");
  const [name, setName] = useState<string>();
  const platforms = useSuspenseQuery({
    queryKey: ["platforms"],
    queryFn: () => unwrap(api.GET("/api/v1/platforms")),
    refetchInterval: FOLLOW_INTERVAL_MS,
  }).data;
  const close = () => setName(undefined);
  const save = useChange(
    (body: Schemas["NewPlatform"]) => unwrap(api.POST("/api/v1/platforms", { body })),
    close,
  );
  const add = <AddButton label={t("add")} onPress={() => setName("")} />;
  return (
    <Page title={t("title")} actions={platforms.length > 0 && add}>
      {platforms.length === 0 && (
        <EmptyState Icon={School} text={t("about")}>
          {add}
        </EmptyState>
      )}
      {platforms.map((platform) => (
        <PlatformCard key={platform.id} platform={platform} />
      ))}
      {name !== undefined && (
        <FormDialog
          title={t("add")}
          change={save}
          onSubmit={() => save.mutate({ name })}
          onClose={close}
        >
          <TextField
            label={t("name")}
            value={name}
            onChange={setName}
            maxLength={120}
            isRequired
            autoFocus
          />
        </FormDialog>
      )}
    </Page>
  );
}

function PlatformCard({ platform }: { platform: Schemas["Platform"] }) {
  const { t } = useTranslation("platforms");
  const causeOf = useCause();
  const [isEditing, setEditing] = useState(false);
  const { name, registration, tool, marks_waiting, marks_failed } = platform;
  const params = { path: { platform_id: platform.id } };
  const resend = useChange(() =>
    unwrap(api.POST("/api/v1/platforms/{platform_id}/resend", { params })),
  );
  // Each reading signs it afresh, and one that is being copied must stay as it is.
  const [registrationUrl] = useState(tool.registration_url ?? "");
  const failures = Object.entries(marks_failed);
  return (
    <Card title={name}>
      {registration ? (
        <Facts
          facts={[
            { label: t("fields.issuer"), value: registration.issuer },
            { label: t("fields.sites"), value: registration.sites.join(", ") },
            { label: t("waiting"), value: marks_waiting },
          ]}
        />
      ) : (
        <>
          <NamedCopyField label={t("registrationUrl")} value={registrationUrl} />
          <Hint>{t("registrationHint")}</Hint>
        </>
      )}
      {registration?.deployment_ids.length === 0 && (
        <Notice tone="caution">{t("noDeployment")}</Notice>
      )}
      {failures.length > 0 && (
        <Notice tone="danger">
          {failures.map(([cause, number]) => (
            <p key={cause}>{t("failed", { number, cause: causeOf(cause) })}</p>
          ))}
          <Button onPress={() => resend.mutate()}>{t("resend")}</Button>
        </Notice>
      )}
      <ErrorNotice error={resend.error} />
      <Disclosure title={t("byHand")}>
        {(["launch_url", "login_url", "keys_url"] as const).map((it) => (
          <NamedCopyField key={it} label={t(`tool.${it}`)} value={tool[it]} />
        ))}
        <Hint>{t("byHandHint")}</Hint>
      </Disclosure>
      <Row>
        <Button aria-label={`${t("details")}: ${name}`} onPress={() => setEditing(true)}>
          {t("details")}
        </Button>
        <Confirm
          label={t("remove")}
          subject={name}
          namespace="platforms"
          action={() => unwrap(api.DELETE("/api/v1/platforms/{platform_id}", { params }))}
        >
          {t("removeText")}
        </Confirm>
      </Row>
      {isEditing && <DetailsDialog platform={platform} onClose={() => setEditing(false)} />}
    </Card>
  );
}
