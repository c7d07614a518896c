import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Hint, Row } from "../../ui/Layout";
import { Confirmation, Notice } from "../../ui/Notice";
import { ReadableCode } from "../../ui/ReadableCode";
import { QrCode } from "../../ui/ShareLink";
import { useFields } from "../../ui/useFields";
import { CodeField, CurrentPasswordField } from "../access/AccountFields";
import { useMe } from "../access/useMe";
import { api, useChange } from "../api";
import { FormDialog } from "../shell/FormDialog";
import { RecoveryCodes } from "./RecoveryCodes";
import styles from "./TwoSteps.module.css";

const FEW_CODES = 3;

interface Props {
  onClose: () => void;
}

export function TwoSteps() {
  const { t } = useTranslation("account");
  const { totp_enabled: isOn, totp_required, recovery_codes_left: left } = useMe();
  const [turning, setTurning] = useState<"on" | "off" | "codes">();
  const close = () => setTurning(undefined);
  return (
    <Card title={t("totp.title")}>
      {isOn ? <Confirmation>{t("totp.isOn")}</Confirmation> : <p>{t("totp.intro")}</p>}
      {isOn && (
        <Notice tone={left < FEW_CODES ? "caution" : "note"}>{t("codes.left", { left })}</Notice>
      )}
      <Hint>{t(isOn && totp_required ? "totp.newPhone" : "totp.lost")}</Hint>
      <Row>
        <Button onPress={() => setTurning(isOn ? "off" : "on")}>
          {isOn ? t("totp.turnOff") : t("totp.turnOn")}
        </Button>
        {isOn && <Button onPress={() => setTurning("codes")}>{t("codes.renew")}</Button>}
      </Row>
      {turning === "codes" && <RenewCodes onClose={close} />}
      {turning === "on" && <TurnOn onClose={close} />}
      {turning === "off" && <TurnOff onClose={close} />}
    </Card>
  );
}

function TurnOn({ onClose }: Props) {
  const { t } = useTranslation("account");
  const [body, bind] = useFields({ current_password: "" });
  const begin = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/me/totp", { body })),
    gcTime: 0,
  });
  // The codes come first, so that nobody has it on without having seen them.
  const [hasSaved, setSaved] = useState(false);
  if (begin.data && hasSaved) return <Scan {...begin.data} onClose={onClose} />;
  if (begin.data) {
    const codes = begin.data.recovery_codes;
    return <RecoveryCodes codes={codes} onSaved={() => setSaved(true)} onClose={onClose} />;
  }
  return (
    <FormDialog
      title={t("totp.title")}
      change={begin}
      namespace="account"
      submitLabel={t("totp.next")}
      onSubmit={() => begin.mutate()}
      onClose={onClose}
    >
      <CurrentPasswordField {...bind("current_password")} autoFocus />
    </FormDialog>
  );
}

function Scan({ secret, uri, onClose }: Props & Schemas["TotpSecret"]) {
  const { t } = useTranslation("account");
  const [body, bind] = useFields({ otp: "" });
  const confirm = useChange(
    () => unwrap(api.POST("/api/v1/me/totp/confirmation", { body })),
    onClose,
  );
  return (
    <FormDialog
      title={t("totp.title")}
      change={confirm}
      namespace="account"
      submitLabel={t("totp.turnOn")}
      onSubmit={() => confirm.mutate()}
      onClose={onClose}
    >
      <p>{t("totp.scan")}</p>
      <div className={styles.secret}>
        <QrCode link={uri} />
        <ReadableCode code={secret.replace(/.{4}(?=.)/g, "$& ")} />
      </div>
      <CodeField {...bind("otp")} />
    </FormDialog>
  );
}

function RenewCodes({ onClose }: Props) {
  const { t } = useTranslation("account");
  const [body, bind] = useFields({ current_password: "", otp: "" });
  const renew = useChange(() => unwrap(api.POST("/api/v1/me/recovery-codes", { body })));
  if (renew.data) {
    return <RecoveryCodes codes={renew.data.recovery_codes} onSaved={onClose} onClose={onClose} />;
  }
  return (
    <FormDialog
      title={t("codes.renew")}
      change={renew}
      namespace="account"
      submitLabel={t("totp.next")}
      onSubmit={() => renew.mutate()}
      onClose={onClose}
    >
      <p>{t("codes.replaces")}</p>
      <CurrentPasswordField {...bind("current_password")} autoFocus />
      <CodeField {...bind("otp")} takesRecoveryCode />
    </FormDialog>
  );
}

function TurnOff({ onClose }: Props) {
  const { t } = useTranslation("account");
  const [body, bind] = useFields({ current_password: "", otp: "" });
  const remove = useChange(() => unwrap(api.POST("/api/v1/me/totp/removal", { body })), onClose);
  return (
    <FormDialog
      title={t("totp.title")}
      change={remove}
      namespace="account"
      submitLabel={t("totp.turnOff")}
      isDestructive
      onSubmit={() => remove.mutate()}
      onClose={onClose}
    >
      <CurrentPasswordField {...bind("current_password")} autoFocus />
      <CodeField {...bind("otp")} takesRecoveryCode />
    </FormDialog>
  );
}
