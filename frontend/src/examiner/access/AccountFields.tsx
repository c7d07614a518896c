import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { TextField } from "../../ui/Field";
import { Row } from "../../ui/Layout";

interface Props {
  value: string;
  onChange: (value: string) => void;
  autoFocus?: boolean;
}

const MIN_PASSWORD_LENGTH = 10;

export function EmailField({ own, ...props }: Props & { own?: boolean }) {
  const { t } = useTranslation();
  // Browsers refuse addresses in Cyrillic under `type="email"`. The server accepts them.
  const isAddress = (text: string) => /^[^@\s]+@[^@\s]+$/.test(text.trim());
  return (
    <TextField
      {...props}
      label={t("email")}
      inputMode="email"
      autoComplete={own ? "username" : "off"}
      maxLength={254}
      validate={(text) => (text === "" || isAddress(text) ? null : t("field.email"))}
      isRequired
    />
  );
}

/** A field, so that a password manager knows whose password it is saving. */
export function FixedEmailField({ email }: { email: string }) {
  const { t } = useTranslation();
  return <TextField label={t("email")} value={email} autoComplete="username" isReadOnly />;
}

export function CurrentPasswordField(props: Props) {
  const { t } = useTranslation("access");
  return (
    <TextField
      {...props}
      label={t("currentPassword")}
      type="password"
      autoComplete="current-password"
      isRequired
    />
  );
}

interface CodeProps extends Props {
  takesRecoveryCode?: boolean;
  isRequired?: boolean;
}

export function CodeField({ takesRecoveryCode, isRequired = true, ...props }: CodeProps) {
  const { t } = useTranslation("access");
  // A tablet's number pad has no letters.
  const [isRecovery, setRecovery] = useState(false);
  return (
    <>
      <TextField
        {...props}
        key={String(isRecovery)}
        autoFocus={props.autoFocus || isRecovery}
        label={t(isRecovery ? "code.recovery" : "code.label")}
        hint={t(isRecovery ? "code.recoveryHint" : "code.hint")}
        inputMode={isRecovery ? "text" : "numeric"}
        autoComplete={isRecovery ? "off" : "one-time-code"}
        maxLength={32}
        isRequired={isRequired}
      />
      {takesRecoveryCode && !isRecovery && (
        <Row>
          <Button variant="quiet" onPress={() => setRecovery(true)}>
            {t("code.lost")}
          </Button>
        </Row>
      )}
    </>
  );
}

export function NameField(props: Props) {
  const { t } = useTranslation();
  return (
    <TextField
      {...props}
      label={t("name")}
      hint={t("field.name")}
      autoComplete="off"
      maxLength={120}
    />
  );
}

/** Typed twice, as nobody can mend the only administrator's mistyped password in the browser. */
export function NewPasswordFields({ label, ...props }: Props & { label?: string }) {
  const { t } = useTranslation();
  const rule = t("field.password", { min: MIN_PASSWORD_LENGTH });
  const shared = { type: "password", autoComplete: "new-password", isRequired: true };
  return (
    <>
      <TextField
        {...props}
        {...shared}
        label={label ?? t("password")}
        hint={rule}
        validate={(text) =>
          text === "" || [...text].length >= MIN_PASSWORD_LENGTH ? null : t("field.tooShort")
        }
      />
      <TextField
        {...shared}
        label={t("passwordAgain")}
        validate={(text) => (text === "" || text === props.value ? null : t("field.mismatch"))}
      />
    </>
  );
}
