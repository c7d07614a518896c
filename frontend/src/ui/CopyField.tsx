import { Check, Copy } from "lucide-react";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "./Button";
import field from "./Field.module.css";
import styles from "./ShareLink.module.css";

interface Props {
  label: string;
  value: string;
}

/** Where nothing around it says what it holds. */
export function NamedCopyField(props: Props) {
  return (
    <div className={field.field}>
      <p aria-hidden className={field.label}>
        {props.label}
      </p>
      <CopyField {...props} />
    </div>
  );
}

export function CopyField({ label, value }: Props) {
  const { t } = useTranslation();
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);

  function copy() {
    input.current?.select();
    // `navigator.clipboard` does not exist over plain HTTP, which school networks often use.
    setCopied(document.execCommand("copy"));
  }

  return (
    <div className={styles.copy}>
      <input
        ref={input}
        readOnly
        value={value}
        aria-label={label}
        className={field.input}
        onFocus={(event) => event.target.select()}
      />
      <Button onPress={copy}>
        {copied ? <Check /> : <Copy />}
        {copied ? t("share.copied") : t("share.copy")}
      </Button>
    </div>
  );
}
