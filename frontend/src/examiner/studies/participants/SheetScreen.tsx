import { useSuspenseQuery } from "@tanstack/react-query";
import { startTransition, useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { Hint } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Pager } from "../../../ui/Pager";
import { api } from "../../api";
import { Page } from "../../shell/Page";
import { addressOf, PrintButton, Slips, SLIPS_AT_ONCE } from "../../shell/Slips";
import { useStudy } from "../records";

export default function SheetScreen({ id }: { id: string }) {
  const { t } = useTranslation(["studies", "sessions"]);
  const study = useStudy(id);
  const { t: forParticipants } = useTranslation("studies", { lng: study.protocol.language });
  const [offset, setOffset] = useState(0);
  const limit = Math.floor(SLIPS_AT_ONCE / Math.max(2, study.protocol.visits.length));
  const params = { path: { study_id: id }, query: { offset, limit } };
  const { items, total } = useSuspenseQuery({
    queryKey: ["studies", id, "links", offset],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study_id}/links", { params })),
  }).data;
  return (
    <Page
      title={t("sheet.title")}
      back={{ to: `/studies/${id}`, label: study.title }}
      actions={<PrintButton />}
    >
      <Hint>{t("sheet.hint")}</Hint>
      {study.archived && <Notice tone="caution">{t("archiveHint")}</Notice>}
      <Pager
        offset={offset}
        limit={limit}
        total={total}
        onChange={(to) => startTransition(() => setOffset(to))}
      />
      <Slips
        slips={items.flatMap(({ code, links }) =>
          links.map(({ visit, link, entry_code }) => ({
            link,
            name: code,
            remark: forParticipants("visit", { number: visit }),
            detail: study.title,
            howToType: forParticipants("sheet.type", { address: addressOf(link) }),
            code: entry_code,
          })),
        )}
      />
    </Page>
  );
}
