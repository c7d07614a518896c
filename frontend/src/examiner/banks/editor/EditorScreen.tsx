import { useSuspenseQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { Card } from "../../../ui/Layout";
import { useIsReader } from "../../access/readers";
import { api } from "../../api";
import { ForbiddenScreen } from "../../shell/ErrorScreens";
import { useLanguage } from "../../shell/language";
import { Page } from "../../shell/Page";
import { StaffPictures } from "../../StaffPictures";
import { QuestionPreview } from "../QuestionPreview";
import { useBank } from "../records";
import { blankDraft, draftOf } from "./draft";
import { Editor } from "./Editor";
import { blankItem } from "./item";

export default function EditorScreen({ id }: { id: string }) {
  const { t } = useTranslation(["banks", "quiz"]);
  const { question } = useParams({ strict: false }) as { question: string };
  const language = useLanguage();
  const bank = useBank(id);
  const pupilsWords = useTranslation("quiz", { lng: bank.language }).t;
  const params = { path: { bank_id: id, question_id: question } };
  const saved = useSuspenseQuery({
    queryKey: ["banks", id, "question", question],
    queryFn: () =>
      question === "new"
        ? null
        : unwrap(api.GET("/api/v1/banks/{bank_id}/questions/{question_id}", { params })),
    gcTime: 0,
  }).data;
  const back = { to: `/banks/${id}`, label: bank.title };
  if (useIsReader()) {
    if (!saved) return <ForbiddenScreen />;
    return (
      <Page title={t("editor.text")} back={back}>
        <StaffPictures>
          <Card>
            <QuestionPreview question={saved.question} />
          </Card>
        </StaffPictures>
      </Page>
    );
  }
  const empty = blankDraft([pupilsWords("truths.true"), pupilsWords("truths.false")]);
  const blank = bank.settings.questionnaire ? blankItem(empty) : empty;
  return (
    <Page title={saved ? t("editor.edit") : t("editor.new")} back={back}>
      <StaffPictures>
        <Editor
          key={question}
          bank={id}
          question={question}
          initial={saved ? draftOf(saved, blank, language) : blank}
        />
      </StaffPictures>
    </Page>
  );
}
