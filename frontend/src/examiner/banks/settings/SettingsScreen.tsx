import { useNavigate } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { MODES } from "../../../instruments/quiz/name";
import { Button } from "../../../ui/Button";
import { Choices } from "../../../ui/Choices";
import { Disclosure } from "../../../ui/Disclosure";
import { TextField, WholeNumberField } from "../../../ui/Field";
import { Form } from "../../../ui/Form";
import { Card, Columns, Hint, Row } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { useChange } from "../../api";
import { Confirm } from "../../shell/Confirm";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { LanguageField, useLanguage } from "../../shell/language";
import { useKept } from "../../shell/useKept";
import { BankPage } from "../BankPage";
import { DecimalField } from "../fields";
import {
  type Bank,
  changeBank,
  deleteBank,
  LENGTH_RANGE,
  MAX_NAME,
  MINUTES_RANGE,
  useBank,
  useTopics,
} from "../records";
import { Blueprint } from "./Blueprint";
import { ModelField } from "./ModelField";
import { MoreSettings } from "./MoreSettings";
import { type Bind, changeOf, typedSettings, type TypedSettings } from "./typed";

const POLICIES = ["default", "stradaptive", "knowledge", "hybrid"] as const;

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
  const offered = POLICIES.filter(
    (policy) => policy !== "hybrid" || bank.training?.enabled || typed.policy === policy,
  );

  return (
    <BankPage bank={bank}>
      <Form onSubmit={() => save.isPending || save.mutate()}>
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
          <Choices
            {...bind("policy")}
            label={t("settings.policy")}
            choices={offered.map((value) => ({
              value,
              label: t(`quiz:policies.${value}`),
              description: t(`settings.policies.${value}`),
            }))}
          />
          <Columns>
            <WholeNumberField
              {...bind("longest")}
              {...LENGTH_RANGE}
              label={t("settings.longest")}
              hint={t("settings.longestHint")}
              isRequired
            />
            <DecimalField
              {...bind("minutes")}
              range={MINUTES_RANGE}
              label={t("settings.minutes")}
              hint={t("settings.minutesHint")}
            />
          </Columns>
          <DecimalField
            {...bind("passPercent")}
            range={{ min: 1, max: 99 }}
            label={t("settings.passMark")}
            hint={t("settings.passMarkHint")}
          />
          <Choices
            {...bind("mode")}
            label={t("settings.mode")}
            layout="cards"
            choices={MODES.map((value) => ({
              value,
              label: t(`quiz:modes.${value}`),
              description: t(`quiz:modeHints.${value}`),
            }))}
          />
          <ModelField bank={id} bind={bind} />
          <Disclosure title={t("blueprint.title")}>
            <Blueprint bind={bind} topics={topics} />
          </Disclosure>
          <Disclosure title={t("settings.more")}>
            <MoreSettings bind={bind} topics={topics} />
          </Disclosure>
        </Card>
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
        {save.isSuccess && !kept && (
          <Notice tone="success" role="status">
            {t("settings.saved")}
          </Notice>
        )}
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
