import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Hint } from "../../../ui/Layout";
import { Badge } from "../../../ui/Notice";
import { NotForReaders } from "../../access/readers";
import { useChange } from "../../api";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { allow, nameOf, type Place } from "../records";

const TONES = {
  not_started: undefined,
  running: "note",
  completed: "success",
  time_ran_out: "caution",
  stopped: "caution",
} as const;

interface Props {
  place: Place;
  line: Schemas["PupilResult"] | Schemas["LivePupil"];
}

export function Standing({ place, line: { pupil, standing, is_admitted, extra_seconds } }: Props) {
  const { t } = useTranslation("classes");
  const admit = useChange(() => allow(place, { pupil_ids: [pupil.id], admitted: true }));
  if (!is_admitted && standing === "not_started") {
    return (
      <>
        <Hint>{t("results.late")}</Hint>
        <NotForReaders>
          <Button
            aria-label={`${t("results.admit")}: ${nameOf(pupil)}`}
            isPending={admit.isPending}
            onPress={() => admit.mutate()}
          >
            {t("results.admit")}
          </Button>
        </NotForReaders>
        <ErrorNotice error={admit.error} />
      </>
    );
  }
  return (
    <>
      <Badge tone={TONES[standing]}>{t(`results.status.${standing}`)}</Badge>
      {extra_seconds > 0 && <Hint>{t("results.extraTime", { minutes: extra_seconds / 60 })}</Hint>}
    </>
  );
}
