import { useNavigate } from "@tanstack/react-router";
import { BookOpen, ClipboardPen, PencilLine } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { languageNames } from "../../i18n/languages";
import { Button } from "../../ui/Button";
import { TextField } from "../../ui/Field";
import { Card, Row } from "../../ui/Layout";
import { api, useChange } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import styles from "./banks.module.css";
import { ImportButton, TemplateButton } from "./files/buttons";
import { ImportDialog } from "./files/ImportDialog";
import { addBank, type Bank, type BankKind, MAX_NAME } from "./records";

const STARTER_LANGUAGES = ["uk", "en"] as const;

/** The ways to begin a bank. `dialogs` must stay on the screen when `ways` leaves it. */
export function useNewBank() {
  const { t } = useTranslation("banks");
  const navigate = useNavigate();
  const open = ({ id }: Bank) => void navigate({ to: `/banks/${id}` });
  const [naming, setNaming] = useState<BankKind>();
  const starter = useChange(
    (language: (typeof STARTER_LANGUAGES)[number]) =>
      unwrap(api.POST("/api/v1/starter-banks", { body: { language } })),
    open,
  );
  const [file, setFile] = useState<File>();

  const ways = (
    <>
      <ErrorNotice error={starter.error} namespace="banks" />
      <div className={styles.ways}>
        <Card title={t("new.file")}>
          <p>{t("new.fileText")}</p>
          <Row>
            <ImportButton variant="primary" onFile={setFile} />
            <TemplateButton kind="quiz" />
          </Row>
        </Card>
        <Card title={t("new.starter")}>
          <p>
            {t("new.starterText")} {t("modelWrittenText")}
          </p>
          <Row>
            {STARTER_LANGUAGES.map((language) => (
              <Button
                key={language}
                isPending={starter.isPending && starter.variables === language}
                onPress={() => starter.mutate(language)}
              >
                <BookOpen />
                <span lang={language}>{languageNames[language]}</span>
              </Button>
            ))}
          </Row>
        </Card>
        <Card title={t("new.blank")}>
          <p>{t("new.blankText")}</p>
          <Row>
            <Button onPress={() => setNaming("quiz")}>
              <PencilLine />
              {t("new.write")}
            </Button>
          </Row>
        </Card>
        <Card title={t("new.questionnaire")}>
          <p>{t("new.questionnaireText")}</p>
          <Row>
            <Button onPress={() => setNaming("questionnaire")}>
              <ClipboardPen />
              {t("new.begin")}
            </Button>
          </Row>
        </Card>
      </div>
    </>
  );

  const dialogs = (
    <>
      {naming && <NameDialog kind={naming} onDone={open} onClose={() => setNaming(undefined)} />}
      {file && (
        <ImportDialog
          file={file}
          onDone={({ bank }) => bank && open(bank)}
          onClose={() => setFile(undefined)}
        />
      )}
    </>
  );
  return { ways, dialogs };
}

interface NameProps {
  kind: BankKind;
  onDone: (bank: Bank) => void;
  onClose: () => void;
}

function NameDialog({ kind, onDone, onClose }: NameProps) {
  const { t } = useTranslation("banks");
  const [title, setTitle] = useState("");
  const add = useChange(() => addBank(title, kind), onDone);
  return (
    <FormDialog
      title={kind === "quiz" ? t("new.blank") : t("new.questionnaire")}
      change={add}
      onSubmit={() => add.mutate()}
      onClose={onClose}
    >
      <TextField
        label={t("settings.title")}
        value={title}
        onChange={setTitle}
        maxLength={MAX_NAME}
        isRequired
        autoFocus
      />
    </FormDialog>
  );
}
