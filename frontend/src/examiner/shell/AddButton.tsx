import { type LucideIcon, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { NotForReaders, useIsReader } from "../access/readers";

/** The main action of a list. */
export function AddButton({ label, onPress }: { label: string; onPress: () => void }) {
  return (
    <NotForReaders>
      <Button variant="primary" onPress={onPress}>
        <Plus />
        {label}
      </Button>
    </NotForReaders>
  );
}

interface Props {
  Icon: LucideIcon;
  title?: string;
  text: string;
  children?: ReactNode;
}

/** An empty list of records that have owners. A reader cannot add one, and is told whom to ask. */
export function NothingYet(props: Props) {
  const { t } = useTranslation("shell");
  return useIsReader() ? (
    <EmptyState Icon={props.Icon} text={t("nothingShared")} />
  ) : (
    <EmptyState {...props} />
  );
}
