import { Printer } from "lucide-react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { QrCode } from "../../ui/ShareLink";
import { LocalWarning } from "./links";
import styles from "./Slips.module.css";

export const SLIPS_AT_ONCE = 240;

export const addressOf = (link: string) => link.replace(/^http:\/\/|#.*/g, "");

interface Slip {
  link: string;
  name: string;
  remark?: string;
  detail: string;
  /** Leads up to `code`, for whoever cannot scan. */
  howToType: string;
  code: string;
}

export function PrintButton() {
  const { t } = useTranslation("shell");
  return (
    <Button variant="primary" onPress={() => print()}>
      <Printer />
      {t("print")}
    </Button>
  );
}

/** To be cut apart. Nothing else on their page is printed. */
export function Slips({ slips }: { slips: Slip[] }) {
  return (
    <>
      {slips[0] && <LocalWarning link={slips[0].link} />}
      <ul className={styles.sheet}>
        {slips.map(({ link, name, remark, detail, howToType, code }) => (
          <li key={link}>
            <QrCode link={link} />
            <strong>{name}</strong>
            {remark}
            <span className={styles.detail}>{detail}</span>
            <p className={styles.typed}>
              {howToType}
              <code translate="no">{code}</code>
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}
