import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { Download, Upload } from "lucide-react";
import { useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import type { Language } from "../../i18n/languages";
import { Button } from "../../ui/Button";
import { TextField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Card, Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { api, sending, useChange } from "../api";
import { download } from "../shell/download";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import { KeptNotice } from "../shell/KeptNotice";
import { LanguageField, useLanguage } from "../shell/language";
import { Page } from "../shell/Page";
import { useKeptFields } from "../shell/useKept";
import { type Name, nameIn, WORDING, wordingQuery } from "./records";

export default function WordingScreen({ id }: { id: string }) {
  const name = nameIn(id);
  const { t } = useTranslation(["questionnaires", name]);
  const [language, setLanguage] = useState(useLanguage());
  const [isRestoring, setRestoring] = useState(false);
  const current = useSuspenseQuery(wordingQuery(name, language)).data;
  const loaded = current.wording.name;
  const restore = useChange(
    () => unwrap(api.DELETE(WORDING, { params: { path: { name, language } } })),
    () => setRestoring(false),
  );

  return (
    <Page
      title={t("wording.title")}
      subtitle={t(`${name}:name`)}
      back={{ to: `/questionnaires/${name}`, label: t("title") }}
    >
      <Card>
        <LanguageField label={t("wording.language")} value={language} onChange={setLanguage} />
        <Notice tone={loaded === null ? "note" : "success"} role="status">
          {loaded === null ? t("ownWording") : t("loadedWording", { name: loaded })}
        </Notice>
        <p>{t("wording.effect")}</p>
        {loaded !== null && (
          <Row>
            <Button onPress={() => setRestoring(true)}>{t("wording.restore")}</Button>
          </Row>
        )}
      </Card>
      <WordingForm
        key={JSON.stringify([language, current.wording])}
        path={{ name, language }}
        current={current}
      />
      {isRestoring && (
        <FormDialog
          title={t("wording.restore")}
          change={restore}
          submitLabel={t("wording.restoreConfirm")}
          isDestructive
          onSubmit={() => restore.mutate()}
          onClose={() => setRestoring(false)}
        >
          <p>{t("wording.restoreEffect", { name: loaded })}</p>
        </FormDialog>
      )}
    </Page>
  );
}

interface FormProps {
  path: { name: Name; language: Language };
  current: Schemas["CurrentWording"];
}

function WordingForm({ path, current: { key, wording } }: FormProps) {
  const { t } = useTranslation(["questionnaires", path.name]);
  const params = { path };
  const [draft, bind, form] = useKeptFields(`wording.${path.name}.${path.language}`, {
    ...wording,
    name: wording.name ?? "",
  });
  const save = useChange(
    () => unwrap(api.PUT(WORDING, { params, body: draft })),
    () => {
      form.reset();
      scrollTo({ top: 0 });
    },
  );
  const template = useMutation({
    mutationFn: () => download(api.GET(`${WORDING}/file`, { params, parseAs: "blob" })),
  });
  const upload = useMutation({
    mutationFn: (file: File) => unwrap(api.POST(`${WORDING}/file`, { params, ...sending(file) })),
    onSuccess: ({ statements }) => bind("statements").onChange(statements),
  });

  function line(part: "statements" | "labels", at: number) {
    const onChange = (text: string) =>
      bind(part).onChange(draft[part].map((each, place) => (place === at ? text : each)));
    return { value: draft[part][at], onChange, isRequired: true };
  }

  return (
    <Form onSubmit={() => save.mutate()}>
      <Card title={t("wording.statements")}>
        <Row>
          <FileTrigger
            acceptedFileTypes={[".csv", ".tsv", ".txt", ".xlsx"]}
            onSelect={(files) => files?.[0] && upload.mutate(files[0])}
          >
            <Button isPending={upload.isPending}>
              <Upload />
              {t("wording.upload")}
            </Button>
          </FileTrigger>
          <Button isPending={template.isPending} onPress={() => template.mutate()}>
            <Download />
            {t("download")}
          </Button>
        </Row>
        <Hint>{t("wording.fileHint")}</Hint>
        <ErrorNotice error={upload.error ?? template.error} namespace="questionnaires" />
        {upload.isSuccess && (
          <Notice tone="caution" role="status">
            {t("wording.uploaded")}
          </Notice>
        )}
        {key.items.map(({ topic, negative }, at) => (
          <TextField
            key={topic}
            {...line("statements", at)}
            maxLength={300}
            label={`${at + 1}. ${t(`${path.name}:topics.${topic}`)}`}
            hint={negative ? t("wording.negative") : undefined}
          />
        ))}
      </Card>
      <Card title={t("wording.labels")}>
        {wording.labels.map((_, at) => (
          <TextField
            key={at}
            {...line("labels", at)}
            maxLength={40}
            label={t("wording.label", { number: at + 1 })}
          />
        ))}
      </Card>
      <Card>
        <TextField
          label={t("wording.name")}
          hint={t("wording.nameHint")}
          {...bind("name")}
          maxLength={120}
          isRequired
        />
      </Card>
      <ErrorNotice error={save.error} namespace="questionnaires" />
      <Button type="submit" variant="primary" size="large" isPending={save.isPending}>
        {t("wording.save")}
      </Button>
      <KeptNotice form={form} />
    </Form>
  );
}
