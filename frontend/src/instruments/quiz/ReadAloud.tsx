import { Square, Volume2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Narrator } from "../../runner/tutorial/narrator";
import { Button } from "../../ui/Button";
import { Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { nameWithFormulas } from "./content/formulas";
import { GAP } from "./content/rich";

type Shown = Pick<Schemas["ShownOption"], "text" | "picture">;

function spoken(shown: Shown[]): string {
  const lines = shown.flatMap(({ text, picture }) => [
    nameWithFormulas(text) ?? text,
    picture?.alt,
  ]);
  return lines.filter(Boolean).join(".\n").replace(GAP, "…");
}

/** With a voice on the device itself, so that no question leaves it. */
export function ReadAloud({
  question,
  language,
}: {
  question: Schemas["QuizItem"];
  language: string;
}) {
  const { t } = useTranslation("quiz");
  const [isSpeaking, setSpeaking] = useState(false);
  const [isMute, setMute] = useState(false);
  const [narrator] = useState(() => new Narrator(setSpeaking));
  useEffect(() => () => narrator.hush(), [narrator]);

  function reader(label: string, shown: Shown[]) {
    function read() {
      setMute(!narrator.localVoice(language));
      narrator.say({ instrument: "quiz", scene: "", language, caption: spoken(shown) });
    }
    return (
      <Button onPress={read}>
        <Volume2 />
        {label}
      </Button>
    );
  }

  const { passage, prompts, options, gaps } = question;
  const inGaps = (gaps ?? []).flatMap((gap) => gap.options.map((text) => ({ text })));
  return (
    <>
      <Row>
        {reader(t("aloud.question"), [question, ...(prompts ?? []), ...options, ...inGaps])}
        {passage && reader(t("aloud.passage"), [passage])}
        {isSpeaking && (
          <Button onPress={() => narrator.hush()}>
            <Square />
            {t("aloud.stop")}
          </Button>
        )}
      </Row>
      {isMute && (
        <Notice tone="caution" role="alert">
          {t("aloud.noVoice")}
        </Notice>
      )}
    </>
  );
}
