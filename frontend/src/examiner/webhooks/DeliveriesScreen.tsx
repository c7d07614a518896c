import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Hint } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { Pager } from "../../ui/Pager";
import { api, PAGE_SIZE, useChange } from "../api";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { FOLLOW_INTERVAL_MS } from "../shell/queries";
import { useCause } from "../shell/useCause";
import { useWebhooks } from "./records";

const TONES = { delivered: "success", waiting: "caution", failed: "danger" } as const;

export default function DeliveriesScreen({ id: webhook_id }: { id: string }) {
  const { t } = useTranslation("webhooks");
  const { dayAndTime } = useDates();
  const causeOf = useCause();
  const [offset, setOffset] = useState(0);
  const webhook = useWebhooks().find(({ id }) => id === webhook_id);
  const params = { path: { webhook_id }, query: { offset, limit: PAGE_SIZE } };
  const { data, error } = useQuery({
    queryKey: ["webhooks", params],
    queryFn: () => unwrap(api.GET("/api/v1/webhooks/{webhook_id}/deliveries", { params })),
    refetchInterval: FOLLOW_INTERVAL_MS,
    placeholderData: keepPreviousData,
  });
  const resend = useChange((delivery_id: string | null) =>
    unwrap(
      delivery_id
        ? api.POST("/api/v1/webhooks/{webhook_id}/deliveries/{delivery_id}/resend", {
            params: { path: { webhook_id, delivery_id } },
          })
        : api.POST("/api/v1/webhooks/{webhook_id}/resend", { params: { path: { webhook_id } } }),
    ),
  );
  return (
    <Page
      title={t("deliveries")}
      subtitle={webhook?.url}
      back={{ to: "/webhooks", label: t("title") }}
      actions={
        Boolean(webhook?.failed || webhook?.waiting) && (
          <Button onPress={() => resend.mutate(null)}>{t("resendAll")}</Button>
        )
      }
    >
      <ErrorNotice error={error ?? resend.error} />
      <Hint>{t(data?.total === 0 ? "none" : "kept")}</Hint>
      {data && data.total > 0 && (
        <List label={t("deliveries")}>
          {data.items.map(({ id, type, timestamp, status, tries, failure, due_at }) => (
            <ListRow
              key={id}
              title={t(`events.${type}`)}
              badge={<Badge tone={TONES[status]}>{t(`statuses.${status}`)}</Badge>}
              detail={[
                dayAndTime(timestamp),
                t("tries", { tries }),
                failure && causeOf(failure),
                due_at && t("next", { moment: dayAndTime(due_at) }),
                id,
              ]
                .filter(Boolean)
                .join(" · ")}
              actions={
                <Button aria-label={`${t("resend")}: ${id}`} onPress={() => resend.mutate(id)}>
                  {t("resend")}
                </Button>
              }
            />
          ))}
        </List>
      )}
      <Pager offset={offset} limit={PAGE_SIZE} total={data?.total ?? 0} onChange={setOffset} />
    </Page>
  );
}
