import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../api/client";
import { api, Failure, useRequest } from "../pupil/api";
import { Button } from "../ui/Button";
import { Choices } from "../ui/Choices";
import { SelectField, WholeNumberField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Notice } from "../ui/Notice";
import { useFields } from "../ui/useFields";

interface Props {
  ticket: Schemas["LaunchTicket"];
  quizzes: Schemas["OfferedQuiz"][];
}

function handBack({ return_url, jwt }: Schemas["ChosenLink"]) {
  const form = Object.assign(document.createElement("form"), {
    method: "post",
    action: return_url,
  });
  form.append(
    Object.assign(document.createElement("input"), { type: "hidden", name: "JWT", value: jwt }),
  );
  document.body.append(form);
  form.submit();
}

export function Chooser({ ticket, quizzes }: Props) {
  const { t } = useTranslation("lms");
  const request = useRequest();
  const [fields, bind] = useFields({
    quiz: quizzes[0]?.id ?? "",
    mode: "exam" as "exam" | "practice",
    attempts: "1",
  });
  async function choose() {
    const body = {
      ...ticket,
      ...fields,
      attempts: fields.mode === "exam" ? Number(fields.attempts) : null,
    };
    handBack(await unwrap(api.POST("/api/v1/lti/choice", { body })));
  }
  if (quizzes.length === 0) return <Notice>{t("choose.none")}</Notice>;
  return (
    <Form onSubmit={() => request.run(choose)}>
      <SelectField
        {...bind("quiz")}
        label={t("choose.quiz")}
        options={quizzes.map(({ id, title }) => ({ value: id, label: title }))}
      />
      <Choices
        {...bind("mode")}
        label={t("choose.mode")}
        choices={(["exam", "practice"] as const).map((value) => ({
          value,
          label: t(`choose.${value}`),
          description: t(`choose.${value}Hint`),
        }))}
      />
      {fields.mode === "exam" && (
        <WholeNumberField
          {...bind("attempts")}
          label={t("choose.attempts")}
          min={1}
          max={200}
          isRequired
        />
      )}
      <Failure error={request.error} namespace="lms" />
      <Button type="submit" variant="primary" isPending={request.isPending}>
        {t("choose.add")}
      </Button>
    </Form>
  );
}
