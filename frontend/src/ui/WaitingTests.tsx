import { ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../api/client";
import { Button } from "./Button";
import { List, ListRow } from "./List";
import { Badge } from "./Notice";

interface Props {
  tests: { key: number; name: string; skipped?: boolean; picture?: ReactNode }[];
  /** Without it, they are only listed. */
  onChange?: (key: number, wanted: Schemas["TestChange"]) => void;
  language?: string;
}

/** A sitting's tests that have not begun, on the examiner's screen and behind the padlock. */
export function WaitingTests({ tests, onChange, language }: Props) {
  const { t } = useTranslation("common", { lng: language });
  const next = tests.find(({ skipped }) => !skipped);
  if (tests.length === 0) return null;
  return (
    <List label={t("waiting.title")}>
      {tests.map(({ key, name, skipped, picture }, place) => {
        const action = skipped ? t("waiting.restore") : t("waiting.skip");
        const state = skipped ? t("waiting.skipped") : key === next?.key && t("waiting.next");
        return (
          <ListRow
            key={key}
            title={name}
            picture={picture}
            badge={state && <Badge tone={skipped ? "caution" : undefined}>{state}</Badge>}
            actions={
              onChange && (
                <>
                  <Button
                    size="icon"
                    aria-label={t("waiting.earlier", { name })}
                    isDisabled={place === 0}
                    onPress={() => onChange(key, { place: place - 1 })}
                  >
                    <ArrowUp />
                  </Button>
                  <Button
                    aria-label={`${action}: ${name}`}
                    onPress={() => onChange(key, { skipped: !skipped })}
                  >
                    {action}
                  </Button>
                </>
              )
            }
          />
        );
      })}
    </List>
  );
}
