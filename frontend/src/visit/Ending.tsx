import { useEffect } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../api/client";
import { buttonClass } from "../ui/Button";
import { NamedCopyField } from "../ui/CopyField";
import { Card, Hint } from "../ui/Layout";

const READING_MS = 4000;

export function Ending({ code, redirect_url }: Schemas["Ending"]) {
  const { t } = useTranslation("visit");
  useEffect(() => {
    // Whoever comes back by the browser's button has come for the code.
    const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    if (!redirect_url || arrival?.type === "back_forward") return;
    const timer = setTimeout(() => location.assign(redirect_url), READING_MS);
    return () => clearTimeout(timer);
  }, [redirect_url]);
  return (
    <Card>
      {code && <NamedCopyField label={t("ending.code")} value={code} />}
      {redirect_url && (
        <>
          <a href={redirect_url} className={buttonClass({ variant: "primary", size: "large" })}>
            {t("ending.go")}
          </a>
          <Hint>{t("ending.soon")}</Hint>
        </>
      )}
    </Card>
  );
}
