import { Type } from "lucide-react";
import { type ClipboardEvent, lazy, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Block } from "../../../instruments/quiz/content/rich";
import { Button } from "../../../ui/Button";
import { Hint } from "../../../ui/Layout";
import { Loading } from "../../../ui/Loading";
import { LongTextField } from "../../../ui/LongTextField";
import styles from "./editor.module.css";

const RichEditor = lazy(() => import("./rich/RichEditor"));

const FORMATTING = /<(b|strong|i|em|u|sup|sub|table|li|pre|img)[\s>]/i;

interface Written {
  text: string;
  rich?: Block[] | null | undefined;
}

interface Props {
  label: string;
  hint?: string;
  rows?: number;
  maxLength?: number;
  value: Written | null | undefined;
  onChange: (value: Required<Written>) => void;
}

/** A plain field, until its text has formatting or is to get some. */
export function RichField({ label, hint, rows, maxLength = 20_000, value, onChange }: Props) {
  const { t } = useTranslation("banks");
  const [opened, setOpened] = useState<{ pasted?: string }>();
  const { text = "", rich } = value ?? {};

  function paste(event: ClipboardEvent) {
    const pasted = event.clipboardData.getData("text/html");
    if (!FORMATTING.test(pasted)) return;
    event.preventDefault();
    setOpened({ pasted });
  }

  if (rich || opened) {
    return (
      <div>
        <Suspense fallback={<Loading />}>
          <RichEditor
            label={label}
            blocks={rich ?? [{ runs: [{ text }] }]}
            pasted={opened?.pasted}
            takesFocus={Boolean(opened)}
            onChange={(rich) => {
              setOpened(opened ?? {});
              onChange({ text: "", rich });
            }}
          />
        </Suspense>
        {hint && <Hint>{hint}</Hint>}
      </div>
    );
  }
  return (
    <div className={styles.plain} onPaste={paste}>
      <LongTextField
        {...{ label, hint, rows, maxLength }}
        value={text}
        onChange={(text) => onChange({ text, rich: null })}
      />
      <Button variant="quiet" size="icon" aria-label={t("rich.open")} onPress={() => setOpened({})}>
        <Type />
      </Button>
    </div>
  );
}

interface Told {
  feedback?: string | null | undefined;
  feedback_rich?: Written["rich"];
}

/** The props of a `RichField` for something's feedback. */
export const feedbackOf = ({ feedback, feedback_rich }: Told, edit: (change: Told) => void) => ({
  value: { text: feedback ?? "", rich: feedback_rich },
  onChange: ({ text, rich }: Written) => edit({ feedback: text || null, feedback_rich: rich }),
});
