import { useNavigate } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { Button } from "../../../ui/Button";
import { TextField } from "../../../ui/Field";
import { Form } from "../../../ui/Form";
import { Card, Columns, Hint, Row } from "../../../ui/Layout";
import { Locked } from "../../../ui/Locked";
import { Confirmation } from "../../../ui/Notice";
import { useIsReader } from "../../access/readers";
import { useChange } from "../../api";
import { Confirm } from "../../shell/Confirm";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { LanguageField, useLanguage } from "../../shell/language";
import { useKept } from "../../shell/useKept";
import { BankPage } from "../BankPage";
import { type Bank, changeBank, deleteBank, MAX_NAME, useBank, useTopics } from "../records";
import { QuestionnaireFields } from "./QuestionnaireFields";
import { QuizFields } from "./QuizFields";
import { type Bind, changeOf, typedSettings, type TypedSettings } from "./typed";

export default function SettingsScreen({ id }: { id: string }) {
  const { t } = useTranslation(["banks", "quiz"]);
  const language = useLanguage();
  const bank = useBank(id);
  const topics = useTopics(id);
  // Only the fields that were touched, so that a colleague's change to another one stays.
  const [kept, keep] = useKept<Partial<TypedSettings>>(localStorage, `settings.${id}`);
  const typed = { ...typedSettings(bank, language), ...kept };
  const bind: Bind = (name) => ({
    value: typed[name],
    onChange: (value) => keep({ ...kept, [name]: value }),
  });
  const save = useChange(
    () => {
      const change = changeOf(typed, topics, language);
      // The server replaces the settings whole, with any that this screen does not show.
      return changeBank(bank, { ...change, settings: { ...bank.settings, ...change.settings } });
    },
    () => keep(null),
  );

  const fields = (
    <>
      <Card>
        <Columns>
          <TextField
            {...bind("title")}
            label={t("settings.title")}
            maxLength={MAX_NAME}
            isRequired
          />
          <LanguageField {...bind("language")} label={t("settings.language")} />
        </Columns>
        {!typed.isQuestionnaire && <QuizFields bank={bank} bind={bind} topics={topics} />}
      </Card>
      {typed.isQuestionnaire && <QuestionnaireFields bank={id} bind={bind} topics={topics} />}
    </>
  );
  if (useIsReader())
    return (
      <BankPage bank={bank}>
        <Locked>{fields}</Locked>
      </BankPage>
    );
  return (
    <BankPage bank={bank}>
      <Form onSubmit={() => save.isPending || save.mutate()}>
        {fields}
        <ErrorNotice error={save.error} namespace="banks" />
        <Row>
          <Button type="submit" variant="primary" isPending={save.isPending}>
            {t("common:save")}
          </Button>
          {kept && (
            <Button variant="quiet" onPress={() => keep(null)}>
              {t("discard")}
            </Button>
          )}
        </Row>
        {kept && <Hint>{t("keptHere")}</Hint>}
        {save.isSuccess && !kept && <Confirmation>{t("settings.saved")}</Confirmation>}
      </Form>
      <Retirement bank={bank} />
    </BankPage>
  );
}

/** Results rest on published versions, so such a bank is archived and never deleted. */
function Retirement({ bank }: { bank: Bank }) {
  const { t } = useTranslation("banks");
  const navigate = useNavigate();
  const archive = useChange(() => changeBank(bank, { archived: !bank.archived }));
  return (
    <Row>
      {bank.published_version === null ? (
        <Confirm
          label={t("settings.delete")}
          namespace="banks"
          action={() => deleteBank(bank.id)}
          onDone={() => void navigate({ to: "/banks", replace: true })}
        >
          {t("settings.deleteText")}
        </Confirm>
      ) : (
        <>
          <Button isPending={archive.isPending} onPress={() => archive.mutate()}>
            {bank.archived ? t("shell:restore") : t("shell:archive")}
          </Button>
          <Hint>{t("settings.archiveHint")}</Hint>
          <ErrorNotice error={archive.error} namespace="banks" />
        </>
      )}
    </Row>
  );
}
