import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { ReadableCode } from "../../ui/ReadableCode";
import { useMe } from "../access/useMe";
import { saveFile } from "../shell/download";
import styles from "./TwoSteps.module.css";

interface Props {
  codes: string[];
  onSaved: () => void;
  onClose: () => void;
}

export function RecoveryCodes({ codes, onSaved, onClose }: Props) {
  const { t } = useTranslation("account");
  const lines = [`Halfsplit: ${t("codes.title")}`, useMe().email, "", ...codes, ""];
  const save = () => saveFile(new Blob([lines.join("\r\n")]), "halfsplit-recovery-codes.txt");
  return (
    <Dialog title={t("codes.title")} onClose={onClose}>
      <p>{t("codes.keep")}</p>
      <ul className={styles.codes}>
        {codes.map((code) => (
          <li key={code}>
            <ReadableCode code={code} />
          </li>
        ))}
      </ul>
      <DialogActions>
        <Button onPress={save}>{t("codes.download")}</Button>
        <Button variant="primary" onPress={onSaved}>
          {t("codes.saved")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
