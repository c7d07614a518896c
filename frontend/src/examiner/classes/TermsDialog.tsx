import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { Notice } from "../../ui/Notice";
import { useFields } from "../../ui/useFields";
import { useChange } from "../api";
import { versionsQuery } from "../banks/records";
import { FormDialog } from "../shell/FormDialog";
import { type Assignment, changeAssignment, type SchoolClass } from "./records";
import { bodyOf, TermsFields, termsOf } from "./TermsFields";

interface Props {
  schoolClass: SchoolClass;
  assignment: Assignment;
  onClose: () => void;
}

export function TermsDialog({ schoolClass, assignment, onClose }: Props) {
  const { t } = useTranslation("classes");
  const [, bind, form] = useFields(termsOf(assignment));
  const number = assignment.version ?? assignment.latest_version;
  const version = useQuery(versionsQuery(assignment.bank_id)).data?.find(
    (it) => it.number === number,
  );
  const place = { class_id: schoolClass.id, assignment_id: assignment.id };
  const save = useChange(() => changeAssignment(place, form.changes(bodyOf)), onClose);
  return (
    <FormDialog
      title={assignment.title}
      change={save}
      namespace="classes"
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <TermsFields
        schoolClass={schoolClass}
        isExam={assignment.mode === "exam"}
        usualSeconds={version?.settings.time_limit_seconds}
        bind={bind}
      />
      {assignment.pupils_started > 0 && <Notice>{t("terms.underWay")}</Notice>}
    </FormDialog>
  );
}
