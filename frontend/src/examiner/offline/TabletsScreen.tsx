import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Tablet } from "lucide-react";
import { Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { signOut } from "../../api/signIn";
import { HOME } from "../../tablet/addresses";
import { canWorkOffline, removeBuild } from "../../tablet/download";
import { isInUse, noteInUse } from "../../tablet/inUse";
import { putAway } from "../../tablet/logs";
import { forgetPreparation } from "../../tablet/preparation";
import { sendLogs, sendSoon } from "../../tablet/sending";
import { type Preparation, read } from "../../tablet/storage";
import { Button } from "../../ui/Button";
import { Card, Hint, Row } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { Loading } from "../../ui/Loading";
import { Badge, Notice } from "../../ui/Notice";
import { Pager } from "../../ui/Pager";
import { useMe } from "../access/useMe";
import { api, PAGE_SIZE } from "../api";
import { Confirm } from "../shell/Confirm";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { ImportCard } from "./ImportCard";
import { PrepareForm } from "./PrepareForm";
import { importLog, type OnTablet, revokeTablet, useTablet } from "./records";
import { UnsentTests } from "./UnsentTests";

export default function TabletsScreen() {
  const { t } = useTranslation("offline");
  const { id } = useMe();
  const tablet = useTablet();
  const isAnothers = tablet?.preparation && tablet.preparation.examinerId !== id;
  return (
    <Page title={t("title")} subtitle={t("about")}>
      {tablet && (tablet.preparation || tablet.unsent.length > 0) && <ThisTablet tablet={tablet} />}
      {!canWorkOffline() && <Notice tone="caution">{t("needsHttps")}</Notice>}
      {isAnothers && <Notice>{t("errors.tablet_of_another")}</Notice>}
      <Suspense fallback={<Loading />}>
        {tablet && canWorkOffline() && !isAnothers && <PrepareForm tablet={tablet} />}
      </Suspense>
      <Tablets />
      <ImportCard />
    </Page>
  );
}

/** Unsent tests stay, with what it takes to send them. */
async function clear({ sender }: Preparation): Promise<void> {
  await putAway();
  await sendLogs(importLog);
  const isEmpty = (await read(({ unsent }) => unsent.count())) === 0;
  // A colleague cannot revoke it, and it holds nothing now.
  if (isEmpty) await revokeTablet(sender.id).catch(() => undefined);
  await forgetPreparation();
  if (isEmpty) await removeBuild();
  noteInUse(!isEmpty);
}

function toOfflineTests() {
  signOut();
  location.replace(HOME);
}

function ThisTablet({ tablet }: { tablet: OnTablet }) {
  const { t } = useTranslation("offline");
  const { dayAndTime } = useDates();
  const { preparation, places, isPersistent } = tablet;
  const people = places.filter(({ person, waiting }) => person && waiting.length > 0).length;
  const blanks = places.filter(({ isBlank }) => isBlank).length;
  return (
    <Card title={preparation ? t("this.named", { name: preparation.name }) : t("this.title")}>
      {preparation && (
        <p>{t("this.holds", { people, blanks, until: dayAndTime(preparation.expiresAt) })}</p>
      )}
      <UnsentTests tablet={tablet} post={importLog} />
      {preparation && (
        <>
          {!isPersistent && <Hint>{t("this.homeScreen")}</Hint>}
          <Row>
            <Button variant="primary" onPress={toOfflineTests}>
              <Tablet /> {t("this.open")}
            </Button>
            <Confirm label={t("this.clear")} namespace="offline" action={() => clear(preparation)}>
              {t("this.clearWarning")}
            </Confirm>
          </Row>
        </>
      )}
    </Card>
  );
}

const TONES = { ready: "success", expired: undefined, revoked: undefined } as const;

function Tablets() {
  const { t } = useTranslation("offline");
  const { dayAndTime } = useDates();
  const [offset, setOffset] = useState(0);
  const query = { offset, limit: PAGE_SIZE };
  const { data, error } = useQuery({
    queryKey: ["tablets", query],
    queryFn: () => unwrap(api.GET("/api/v1/tablets", { params: { query } })),
    placeholderData: keepPreviousData,
  });
  if (!data?.total) return <ErrorNotice error={error} />;
  return (
    <>
      <h2>{t("list.title")}</h2>
      <List label={t("list.title")}>
        {data.items.map(({ id, name, state, examiner, expires_at, heard_at }) => (
          <ListRow
            key={id}
            title={name}
            badge={<Badge tone={TONES[state]}>{t(`list.state.${state}`)}</Badge>}
            detail={t("list.detail", {
              examiner,
              until: dayAndTime(expires_at),
              heard: dayAndTime(heard_at),
            })}
            actions={
              <>
                {state === "ready" && (
                  <Confirm
                    label={t("list.revoke")}
                    subject={name}
                    namespace="offline"
                    action={() => revokeTablet(id)}
                    onDone={() => isInUse() && sendSoon()}
                  >
                    {t("list.revokeWarning")}
                  </Confirm>
                )}
              </>
            }
          />
        ))}
      </List>
      <Pager {...query} total={data.total} onChange={setOffset} />
    </>
  );
}
