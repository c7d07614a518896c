import { Pencil } from "lucide-react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { NotForReaders } from "../access/readers";

/** For the record that a page is about. */
export function EditButton({ onPress }: { onPress: () => void }) {
  const { t } = useTranslation("common");
  return (
    <NotForReaders>
      <Button onPress={onPress}>
        <Pencil />
        {t("edit")}
      </Button>
    </NotForReaders>
  );
}
