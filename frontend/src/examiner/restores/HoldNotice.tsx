import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { Notice } from "../../ui/Notice";
import { useMe } from "../access/useMe";
import styles from "./HoldNotice.module.css";
import { reviewQuery } from "./records";

const REVIEW: string = "/restore-review";

/** Above every screen of the reviewer, who alone can sign in during a hold. */
export function HoldNotice() {
  const { t } = useTranslation("shell");
  const { role } = useMe();
  const isThere = useLocation({ select: ({ pathname }) => pathname === REVIEW });
  const { data } = useQuery({
    ...reviewQuery,
    // A restore ends every sign-in, so a hold cannot begin while this is shown.
    enabled: ({ state }) => role === "admin" && state.data?.hold !== null,
  });
  if (!data?.hold || isThere) return null;
  return (
    <div className={styles.hold}>
      <Notice tone="caution" role="status">
        {t("hold.notice")} <Link to={REVIEW}>{t("hold.review")}</Link>
      </Notice>
    </div>
  );
}
