import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Hint } from "../../ui/Layout";
import { RichText } from "./content/RichText";

export default function Live({ item: { quiz } }: { item: Schemas["Item"] }) {
  const { t } = useTranslation("quiz");
  if (!quiz) return null;
  return (
    <div>
      <RichText text={quiz.text || t("picture.alt")} />
      {quiz.options?.map(({ text }, place) => (
        <Hint key={place}>
          <RichText text={text || t("picture.alt")} />
        </Hint>
      ))}
    </div>
  );
}
