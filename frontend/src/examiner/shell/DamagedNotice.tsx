import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "../../ui/Notice";

/** The server leaves a damaged record out of a list, and any list on screen may have one. */
export function DamagedNotice() {
  const { t } = useTranslation();
  const cache = useQueryClient().getQueryCache();
  const [isDamaged, setDamaged] = useState(false);
  useEffect(() => {
    let shown = false;
    function look() {
      const found = cache
        .findAll({ type: "active" })
        .some(({ state }) => (state.data as { unreadable?: number } | undefined)?.unreadable);
      // Any update would render a suspended screen again, which the cache would report in turn.
      if (found !== shown) setDamaged((shown = found));
    }
    // The cache also reports in the middle of other components' renders.
    const lookSoon = () => queueMicrotask(look);
    lookSoon();
    return cache.subscribe(lookSoon);
  }, [cache]);
  return isDamaged ? <Notice tone="caution">{t("damaged")}</Notice> : null;
}
