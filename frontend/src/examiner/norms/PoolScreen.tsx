import { skipToken, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { SelectField } from "../../ui/Field";
import { Card, Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { api, everyPage } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { NewRecord } from "./NewRecord";
import { FitTable, SourceTable } from "./tables";
import { useScoreName } from "./texts";

type Pack = Schemas["NormPack"];

const MOST_BYTES = 100_000;

/** The server checks the rest. */
async function readPack(file: File): Promise<{ name: string; pack?: Pack }> {
  const parsed = (await file
    .slice(0, MOST_BYTES)
    .text()
    .then(JSON.parse)
    .catch(() => null)) as Pack | null;
  return { name: file.name, pack: parsed?.format === "halfsplit-norm-pack-1" ? parsed : undefined };
}

export default function PoolScreen() {
  const { t } = useTranslation("norms");
  const [files, setFiles] = useState<Awaited<ReturnType<typeof readPack>>[]>([]);
  const [chosen, setChosen] = useState("");
  const packs = files.flatMap(({ pack }) => pack ?? []);
  const unread = files.find(({ pack }) => !pack);
  const own = useSuspenseQuery({
    queryKey: ["norms", "to pool"],
    queryFn: () => everyPage((query) => unwrap(api.GET("/api/v1/norms", { params: { query } }))),
  }).data.filter(
    ({ fit, sources, score }) =>
      fit &&
      !sources?.length &&
      score.instrument === packs[0]?.instrument &&
      score.scale === packs[0].scale,
  );
  const body = { packs, local_norms_id: own.find(({ id }) => id === chosen)?.id };
  const preview = useQuery({
    queryKey: ["norm-pool", body],
    queryFn:
      packs.length > 0 && !unread
        ? () => unwrap(api.POST("/api/v1/pooled-norms-preview", { body }))
        : skipToken,
    staleTime: "static",
    gcTime: 0,
  });

  return (
    <NewRecord
      title={t("pool.title")}
      save={
        preview.data && !unread
          ? (described) =>
              unwrap(api.POST("/api/v1/pooled-norms", { body: { ...described, ...body } }))
          : undefined
      }
    >
      <Card title={t("pool.packs")}>
        <Hint>{t("pool.hint")}</Hint>
        <Row>
          <FileTrigger
            allowsMultiple
            acceptedFileTypes={[".json"]}
            onSelect={(picked) =>
              void Promise.all([...(picked ?? [])].map(readPack)).then(setFiles)
            }
          >
            <Button isPending={preview.isFetching}>
              <Upload />
              {t("pool.choose")}
            </Button>
          </FileTrigger>
        </Row>
        {files.length > 0 && (
          <Hint>{files.map(({ name }, place) => `${place + 1}. ${name}`).join(" · ")}</Hint>
        )}
        {unread && (
          <Notice tone="danger" role="alert">
            {t("pool.notAPack", { name: unread.name })}
          </Notice>
        )}
        {own.length > 0 && (
          <SelectField
            label={t("pool.own")}
            options={[
              { value: "", label: t("pool.none") },
              ...own.map(({ id, name }) => ({ value: id, label: name })),
            ]}
            value={chosen}
            onChange={setChosen}
          />
        )}
        <ErrorNotice error={preview.error} namespace="norms" />
        {preview.data && !unread && <Pooled {...preview.data} />}
      </Card>
    </NewRecord>
  );
}

function Pooled({ score, sources, fit }: Schemas["PoolPreview"]) {
  return (
    <>
      <strong>{useScoreName(score)}</strong>
      <SourceTable sources={sources} />
      <FitTable fit={fit} />
    </>
  );
}
