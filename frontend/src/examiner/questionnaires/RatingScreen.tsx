import { useSuspenseQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useRef } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import type { Language } from "../../i18n/languages";
import { Button } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { SelectField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Card, Hint } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { api, useChange } from "../api";
import { instrumentsQuery, useInstrumentTexts } from "../sessions/instruments";
import { ErrorNotice } from "../shell/ErrorNotice";
import { KeptNotice } from "../shell/KeptNotice";
import { useLanguage } from "../shell/language";
import { Page } from "../shell/Page";
import { useKeptFields } from "../shell/useKept";
import styles from "./Questionnaires.module.css";
import { type Name, nameIn, RATED_BY_EXAMINERS, sendAnswers, wordingQuery } from "./records";

const SKIPPED = "skipped";
const BLANK = {
  subject: {} as Schemas["Subject"],
  given: { words: "", answers: {} as Record<number, string> },
};

export default function RatingScreen({ id }: { id: string }) {
  const name = nameIn(id, RATED_BY_EXAMINERS);
  const { t } = useTranslation(["questionnaires", name]);
  const language = useLanguage();
  const { wording } = useSuspenseQuery(wordingQuery(name, language)).data;
  return (
    <Page
      title={t(`${name}:name`)}
      subtitle={t("rating.intro")}
      back={{ to: `/questionnaires/${name}`, label: t("title") }}
    >
      <Notice>
        {wording.name === null ? t("ownWording") : t("loadedWording", { name: wording.name })}{" "}
        {t("benchmarks")}
      </Notice>
      <RatingForm key={language} name={name} language={language} wording={wording} />
    </Page>
  );
}

function RatingForm(props: { name: Name; language: Language; wording: Schemas["Wording"] }) {
  const { name, language, wording } = props;
  const { t } = useTranslation("questionnaires");
  const navigate = useNavigate();
  const instruments = useSuspenseQuery(instrumentsQuery).data;
  const textsOf = useInstrumentTexts(instruments.map((each) => each.name));
  const [{ subject, given }, bind, form] = useKeptFields(`rating.${name}.${language}`, BLANK);
  const setSubject = bind("subject").onChange;
  // Answers given to one wording must not be sent under another.
  const words = JSON.stringify(wording);
  const answers = given.words === words ? given.answers : {};
  // After a failure, the same answers go on in the same session, and are not counted twice.
  const begun = useRef<{ content: string; id: string }>(null);
  const rated = instruments.find((each) => each.name === subject.about);

  const send = useChange(
    async () => {
      const content = JSON.stringify([subject, answers]);
      if (begun.current?.content !== content) {
        const body = { instrument: name, language, options: subject };
        begun.current = { content, id: (await unwrap(api.POST("/api/v1/sessions", { body }))).id };
      }
      const choices = wording.statements.map((_, at) =>
        answers[at] === SKIPPED ? null : Number(answers[at]),
      );
      await sendAnswers(begun.current.id, wording, choices);
    },
    () => {
      form.reset();
      void navigate({ to: `/questionnaires/${name}` });
    },
  );

  return (
    <Form onSubmit={() => send.mutate()}>
      <Card>
        <Choices
          label={t("rating.subject")}
          layout="cards"
          choices={instruments.map((each) => ({
            value: each.name,
            label: textsOf(each.name).name,
          }))}
          value={subject.about ?? null}
          onChange={(about) => setSubject({ about })}
          requiredMessage={t("rating.chooseSubject")}
        />
        {rated && rated.forms.length > 1 && (
          <SelectField
            label={t("rating.form")}
            options={[
              { value: "", label: t("rating.anyForm") },
              ...rated.forms.map((form) => ({
                value: form.name,
                label: textsOf(rated.name).form(form.name),
              })),
            ]}
            value={subject.about_form ?? ""}
            onChange={(form) => setSubject({ ...subject, about_form: form || undefined })}
          />
        )}
      </Card>
      {wording.statements.map((statement, at) => (
        <Card key={at}>
          <div className={styles.answers}>
            <Choices
              label={`${at + 1}. ${statement}`}
              choices={[
                ...wording.labels.map((label, choice) => ({ value: String(choice), label })),
                { value: SKIPPED, label: t("rating.skip") },
              ]}
              value={answers[at] ?? null}
              onChange={(value) =>
                bind("given").onChange({ words, answers: { ...answers, [at]: value } })
              }
              requiredMessage={t("rating.required")}
            />
          </div>
        </Card>
      ))}
      <ErrorNotice error={send.error} namespace="questionnaires" />
      <Button type="submit" variant="primary" size="large" isPending={send.isPending}>
        {t("rating.send")}
      </Button>
      <Hint>{t("rating.named")}</Hint>
      <KeptNotice form={form} />
    </Form>
  );
}
