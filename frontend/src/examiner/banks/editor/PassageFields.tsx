import { useSuspenseQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { SelectField } from "../../../ui/Field";
import { Card } from "../../../ui/Layout";
import { api } from "../../api";
import { ofBank } from "../records";
import { aboutPassage, type DraftProps } from "./draft";
import { PictureField } from "./PictureField";
import { RichField } from "./RichField";

export function PassageFields({
  bank,
  draft: { passage },
  onChange,
}: DraftProps & { bank: string }) {
  const { t } = useTranslation(["banks", "quiz"]);
  const known = useSuspenseQuery({
    queryKey: ["banks", bank, "passages"],
    queryFn: () => unwrap(api.GET("/api/v1/banks/{bank_id}/passages", ofBank(bank))),
  }).data;
  const shared = known.find((it) => it.passage.id === passage?.id);

  function choose(id: string) {
    const found = known.find((it) => it.passage.id === id)?.passage;
    onChange(() => ({ ...aboutPassage(found), ...(id === "new" && { passage: { text: "" } }) }));
  }

  const edit = (change: object) =>
    onChange((newest) => ({ passage: { text: "", ...newest.passage, ...change } }));
  return (
    <Card>
      <SelectField
        label={t("passage.about")}
        options={[
          { value: "", label: t("passage.none") },
          { value: "new", label: t("passage.new") },
          ...known.map(({ passage: { id = "", text } }) => ({
            value: id,
            label: text.slice(0, 70) || t("quiz:picture.alt"),
          })),
        ]}
        value={passage ? (shared?.passage.id ?? "new") : ""}
        onChange={choose}
      />
      {passage && (
        <>
          <RichField
            key={passage.id}
            label={t("quiz:passage")}
            hint={shared && t("passage.shared", { number: shared.questions })}
            rows={5}
            value={passage}
            onChange={edit}
          />
          <PictureField value={passage.picture} onChange={(picture) => edit({ picture })} />
        </>
      )}
    </Card>
  );
}
