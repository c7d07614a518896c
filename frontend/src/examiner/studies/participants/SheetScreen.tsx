import { useSuspenseQuery } from "@tanstack/react-query";
import { Printer } from "lucide-react";
import { startTransition, useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Hint } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Pager } from "../../../ui/Pager";
import { QrCode } from "../../../ui/ShareLink";
import { api } from "../../api";
import { LOOPBACK } from "../../sessions/LinkDialog";
import { Page } from "../../shell/Page";
import { useStudy } from "../records";
import styles from "../studies.module.css";

const SLIPS_AT_ONCE = 240;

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
  const first = items[0]?.links[0]?.link;
  return (
    <Page
      title={t("sheet.title")}
      back={{ to: `/studies/${id}`, label: study.title }}
      actions={
        <Button variant="primary" onPress={() => print()}>
          <Printer />
          {t("sheet.print")}
        </Button>
      }
    >
      <Hint>{t("sheet.hint")}</Hint>
      {study.archived && <Notice tone="caution">{t("archiveHint")}</Notice>}
      {first && LOOPBACK.test(new URL(first).hostname) && (
        <Notice tone="caution">{t("sessions:link.local")}</Notice>
      )}
      <Pager
        offset={offset}
        limit={limit}
        total={total}
        onChange={(to) => startTransition(() => setOffset(to))}
      />
      <ul className={styles.sheet}>
        {items.flatMap(({ code, links }) =>
          links.map(({ visit, link, entry_code }) => (
            <li key={link}>
              <QrCode link={link} />
              <strong>{code}</strong>
              {forParticipants("visit", { number: visit })}
              <span className={styles.detail}>{study.title}</span>
              <p className={styles.typed}>
                {forParticipants("sheet.type", { address: link.replace(/^http:\/\/|#.*/g, "") })}
                <code translate="no">{entry_code}</code>
              </p>
            </li>
          )),
        )}
      </ul>
    </Page>
  );
}
