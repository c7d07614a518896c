import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Checkbox } from "../../ui/Checkbox";
import { Hint } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { NotForReaders } from "../access/readers";
import { api, everyPage, useChange } from "../api";
import { useFileChoices } from "../reports/FileChoices";
import { useInstrumentTexts } from "../sessions/instruments";
import { useWithRespondent } from "../sessions/Respondent";
import { useDates } from "../shell/dates";
import { download } from "../shell/download";
import { FormDialog } from "../shell/FormDialog";
import { addSitting } from "../sittings/records";

const MOST_SESSIONS = 30;

interface Props {
  takerId: string;
  series: Schemas["Series"][];
  onClose: () => void;
}

/** Newest first. Questionnaires are among them, though they have no series. */
function useEndedSessions(takerId: string, series: Props["series"]) {
  const all = useSuspenseQuery({
    queryKey: ["sessions", "battery", takerId],
    queryFn: () =>
      everyPage((page) =>
        unwrap(
          api.GET("/api/v1/sessions", { params: { query: { ...page, test_taker_id: takerId } } }),
        ),
      ),
  }).data;
  const texts = useInstrumentTexts(all.map(({ instrument }) => instrument));
  const withRespondent = useWithRespondent();
  return all
    .filter(({ status }) => status !== "running")
    .map(({ id, instrument, title, options, status, created_at, ended_at }) => {
      const own = series.filter((each) => each.instrument === instrument);
      const occasion = own.flatMap((it) => it.occasions).find((it) => it.session_id === id);
      return {
        id,
        kind: `${instrument} ${String(options.respondent)}`,
        name: withRespondent(title ?? texts(instrument).name, options.respondent),
        time: occasion?.taken_at ?? ended_at ?? created_at,
        isUsable: occasion?.score.usable ?? status === "completed",
      };
    });
}

function latestTwoOfEach(sessions: ReturnType<typeof useEndedSessions>) {
  const usable = sessions.filter(({ isUsable }) => isUsable);
  return usable
    .filter((one) => usable.filter((it) => it.kind === one.kind).indexOf(one) < 2)
    .map(({ id }) => id);
}

export function BatteryDialog({ takerId, series, onClose }: Props) {
  const { t } = useTranslation(["change", "reports"]);
  const { dayAndTime } = useDates();
  const sessions = useEndedSessions(takerId, series);
  const [chosen, setChosen] = useState(() => latestTwoOfEach(sessions).slice(0, MOST_SESSIONS));
  const [query, choices] = useFileChoices("technical");
  const params = {
    path: { test_taker_id: takerId },
    query: { ...query, session_id: chosen },
  };
  const pdf = useMutation({
    mutationFn: () =>
      download(
        api.GET("/api/v1/test-takers/{test_taker_id}/battery.pdf", { params, parseAs: "blob" }),
      ),
    onSuccess: onClose,
  });
  const navigate = useNavigate();
  const write = useChange(
    () => addSitting({ test_taker_id: takerId, session_ids: chosen }),
    ({ id }) => void navigate({ to: `/sittings/${id}` }),
  );
  const fits = chosen.length > 0 && chosen.length <= MOST_SESSIONS;

  return (
    <FormDialog
      title={t("battery.title")}
      change={{ ...pdf, error: pdf.error ?? write.error }}
      namespace="reports"
      otherButton={
        <NotForReaders>
          <Button type="submit" value="write" isPending={write.isPending}>
            {t("reports:send.write")}
          </Button>
        </NotForReaders>
      }
      submitLabel={t("battery.download")}
      onSubmit={(button) => fits && (button === "write" ? write.mutate() : pdf.mutate())}
      onClose={onClose}
    >
      <Hint>{t("battery.hint")}</Hint>
      <div>
        {sessions.map(({ id, name, time, isUsable }) => (
          <Checkbox
            key={id}
            label={[name, dayAndTime(time), ...(isUsable ? [] : [t("unusable")])].join(" · ")}
            checked={chosen.includes(id)}
            onChange={(on) =>
              setChosen(on ? [...chosen, id] : chosen.filter((each) => each !== id))
            }
          />
        ))}
      </div>
      {choices}
      {!fits && (
        <Notice tone="caution" role="status">
          {t("battery.limit", { most: MOST_SESSIONS })}
        </Notice>
      )}
    </FormDialog>
  );
}
