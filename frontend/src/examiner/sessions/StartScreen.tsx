import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { Notice } from "../../ui/Notice";
import { Page } from "../shell/Page";
import { BatteryLink } from "../sittings/SittingList";
import { useTestTaker } from "../test-takers/records";
import { instrumentsQuery } from "./instruments";
import { sessionsQuery } from "./records";
import { StartForm } from "./StartForm";

export default function StartScreen({ id }: { id: string }) {
  const { t } = useTranslation("sessions");
  const history = useSuspenseQuery(sessionsQuery({ test_taker_id: id })).data.items;
  const taker = useTestTaker(id);
  const instruments = useSuspenseQuery(instrumentsQuery).data;
  const unfinished = history.find(
    ({ status, instrument }) => status === "running" && instrument !== "uas",
  );

  return (
    <Page
      title={t("start.title")}
      subtitle={t("start.for", { code: taker.code })}
      back={{ to: `/test-takers/${id}`, label: taker.code }}
      actions={<BatteryLink takerId={id} />}
    >
      {unfinished && (
        <Notice tone="caution">
          {t("start.unfinished")}{" "}
          <Link to={`/sessions/${unfinished.id}/report`}>{t("start.openUnfinished")}</Link>
        </Notice>
      )}
      <StartForm taker={taker} instruments={instruments} last={history[0]} />
    </Page>
  );
}
