import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Facts, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { useMe } from "../access/useMe";
import { api } from "../api";
import { Confirm } from "../shell/Confirm";
import { useDates } from "../shell/dates";
import { saveFile } from "../shell/download";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { BandTable, FitTable, SourceTable } from "./tables";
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
  const { sources = [] } = norms;
  const pack = useMutation({
    mutationFn: () => unwrap(api.GET("/api/v1/norms/{norms_id}/pack", { params })),
    onSuccess: (made) =>
      saveFile(
        new Blob([JSON.stringify(made, null, 2)]),
        `halfsplit-norm-pack-${id.slice(0, 8)}.json`,
      ),
  });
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
      <Card>
        {sources.length > 0 && <SourceTable sources={sources} />}
        {norms.fit ? <FitTable fit={norms.fit} /> : <BandTable {...norms} />}
      </Card>
      {role === "admin" && norms.fit && norms.score.form && sources.length === 0 && (
        <Card title={t("pack.title")}>
          <p>{t("pack.about")}</p>
          <ErrorNotice error={pack.error} namespace="norms" />
          <Row>
            <Button isPending={pack.isPending} onPress={() => pack.mutate()}>
              <Download />
              {t("pack.download")}
            </Button>
          </Row>
        </Card>
      )}
    </Page>
  );
}
