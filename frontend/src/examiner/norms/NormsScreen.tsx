import { useSuspenseQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Card, Facts } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { useMe } from "../access/useMe";
import { api } from "../api";
import { Confirm } from "../shell/Confirm";
import { useDates } from "../shell/dates";
import { Page } from "../shell/Page";
import { BandTable, FitTable } from "./tables";
import { useAges, useScoreName } from "./texts";

export default function NormsScreen({ id }: { id: string }) {
  const { t } = useTranslation("norms");
  const { day } = useDates();
  const ages = useAges();
  const { role } = useMe();
  const params = { path: { norms_id: id } };
  const norms = useSuspenseQuery({
    queryKey: ["norms", id],
    queryFn: () => unwrap(api.GET("/api/v1/norms/{norms_id}", { params })),
  }).data;
  const facts = [
    { label: t("people"), value: norms.n },
    { label: t("ages"), value: ages(norms.ages) },
    { label: t("added"), value: day(norms.created_at) },
    ...(norms.score.measure === "speed" ? (["devices", "inputs"] as const) : []).map((name) => ({
      label: t(`equipment.${name}`),
      value:
        norms.equipment?.[name]?.map((kind) => t(`equipment.${kind}`)).join(", ") ||
        t("equipment.unknown"),
    })),
  ];

  return (
    <Page
      title={norms.name}
      subtitle={useScoreName(norms.score)}
      back={{ to: "/norms", label: t("title") }}
      actions={
        role === "admin" &&
        !norms.retired_at && (
          <Confirm
            label={t("retire")}
            namespace="norms"
            action={() => unwrap(api.POST("/api/v1/norms/{norms_id}/retire", { params }))}
          >
            {t("retireWarning")}
          </Confirm>
        )
      }
    >
      {norms.retired_at && <Notice>{t("retiredOn", { day: day(norms.retired_at) })}</Notice>}
      {norms.rebuilt_from && <Notice>{t("rebuilt")}</Notice>}
      <Card>
        <Facts facts={facts} />
        <p>
          {t("source")}: {norms.source}
        </p>
      </Card>
      <Card>{norms.fit ? <FitTable fit={norms.fit} /> : <BandTable bands={norms.bands} />}</Card>
    </Page>
  );
}
