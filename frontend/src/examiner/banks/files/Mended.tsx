import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { Checkbox } from "../../../ui/Checkbox";
import { Disclosure } from "../../../ui/Disclosure";
import { Columns, Hint, Stack } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Paged } from "../../shell/Paged";
import { StaffPictures } from "../../StaffPictures";
import { QuestionPreview } from "../QuestionPreview";
import type { Reading } from "./Parameters";

interface Props {
  preview: Schemas["ImportPreview"];
  reading: Reading;
  onChange: (reading: Reading) => void;
}

/** The bank's questions that the file has in another form. */
export function Mended({ preview: { changes = [], edits_kept }, reading, onChange }: Props) {
  const { t } = useTranslation("banks");
  const choice = (name: "overwrite_edits" | "keep_both") => (
    <Checkbox
      label={t(`import.${name}`)}
      checked={reading[name] ?? false}
      onChange={(checked) => onChange({ ...reading, [name]: checked })}
    />
  );
  return (
    <>
      {!!edits_kept && (
        <Notice tone="caution">{t("import.editsKept", { number: edits_kept })}</Notice>
      )}
      {changes.some((it) => it.was_edited) && choice("overwrite_edits")}
      {changes.length > 0 && (
        <Disclosure title={t("import.changes")}>
          {changes.map(({ before, after, was_edited }) => (
            <Columns key={before.id}>
              <Stack>
                <Hint>{t(was_edited ? "import.asEdited" : "import.before")}</Hint>
                <StaffPictures>
                  <QuestionPreview question={before} />
                </StaffPictures>
              </Stack>
              <Stack>
                <Hint>{t("import.after")}</Hint>
                <QuestionPreview question={after} />
              </Stack>
            </Columns>
          ))}
        </Disclosure>
      )}
      {(changes.length > 0 || reading.keep_both) && choice("keep_both")}
    </>
  );
}

export function Passages({ preview: { passages = [] }, reading, onChange }: Props) {
  const { t } = useTranslation("banks");
  const without = reading.without_passages ?? [];
  if (passages.length === 0) return null;
  return (
    <>
      <Hint>{t("import.passages")}</Hint>
      <Paged entries={passages} size={5} label={t("import.passages")}>
        {(page) =>
          page.map(({ number, text, questions }) => (
            <Checkbox
              key={number}
              label={t("import.passage", { text, number: questions })}
              checked={!without.includes(number)}
              onChange={(isUsed) =>
                onChange({
                  ...reading,
                  without_passages: isUsed
                    ? without.filter((it) => it !== number)
                    : [...without, number],
                })
              }
            />
          ))
        }
      </Paged>
    </>
  );
}
