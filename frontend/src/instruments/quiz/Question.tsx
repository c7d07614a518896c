import { ArrowRight } from "lucide-react";
import { type FormEvent, useCallback, useEffect, useId, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { readAloudLanguage } from "../../runner/presentation";
import { now, useLastInput } from "../../runner/press";
import { BackToClass } from "../../runner/screens/Notices";
import type { Action } from "../../runner/session/types";
import { useAutosave } from "../../runner/useAutosave";
import { Button } from "../../ui/Button";
import { Checkbox } from "../../ui/Checkbox";
import { Notice } from "../../ui/Notice";
import type { ItemViewProps } from "../plugin";
import { Options, TypedAnswer } from "./Answers";
import { Formatted } from "./content/Formatted";
import { PictureSource } from "./content/Picture";
import { Feedback } from "./Feedback";
import { firstParts, Gaps, isGiven, Matching, Ordering } from "./Parts";
import { Passage } from "./Passage";
import styles from "./Question.module.css";
import { ReadAloud } from "./ReadAloud";
import { readPicture } from "./sessionApi";
import { SheetActions, SheetMap, type SheetProps } from "./Sheet";
import { TimeLeft } from "./TimeLeft";

/** An answer is picked and then confirmed, because a finger that scrolls also touches options. */
export function Question({ feedbackTitle, ...view }: ItemViewProps & { feedbackTitle?: string }) {
  const { item, ticket, active, answered, refusal, outcome, latest, dismiss } = view;
  const { t } = useTranslation("quiz");
  const question = item.quiz as Schemas["QuizItem"];
  const stem = useId();
  const { sheet } = question;
  const given = sheet?.given;
  const [picked, setPicked] = useState(
    given?.choices ?? (given?.choice == null ? [] : [given.choice]),
  );
  const [text, setText] = useState(given?.text ?? "");
  const [parts, setParts] = useState(() => given?.parts ?? firstParts(question));
  const [input, noticing] = useLastInput();
  const [sent, setSent] = useState<string>();
  const pictures = useCallback((id: string) => readPicture(ticket, id), [ticket]);

  const feedback = outcome?.quiz?.feedback;
  const closed = (outcome !== null && outcome.verdict !== "in_progress") || !latest.item;
  useEffect(() => {
    if (answered && closed && !feedback) dismiss();
  }, [answered, closed, feedback, dismiss]);

  const typed = question.options.length === 0;
  const hasParts = parts.length > 0;
  const written = JSON.stringify([picked, text, parts]);
  const [atFirst] = useState(written);
  // An order that nobody has touched may be right by chance, so a fixed exam asks if it is meant.
  const isAsDrawn = question.kind === "ordering" && sheet && !given && written === atFirst;
  const [agrees, setAgrees] = useState(false);
  const isFilled = hasParts ? parts.some(isGiven) : typed ? text.trim() !== "" : picked.length > 0;
  const ready = isAsDrawn ? agrees : isFilled;
  const [isDrafted, setDrafted] = useState(false);
  const isChanged = agrees || isDrafted || written !== atFirst;
  const counts = ready && !(refusal && written === sent);
  const ofParts = {
    question,
    parts,
    onChange: setParts,
    locked: answered,
    rights: feedback?.parts_right,
  };

  function give(action: Action) {
    setSent(written);
    view.answer(action, { ...now(), input: input.current });
  }

  function onScreen(): Schemas["SheetAnswer"] {
    if (!ready) return {};
    if (hasParts) return { parts };
    if (typed) return { text };
    return question.kind === "multiple" ? { choices: picked } : { choice: picked[0] };
  }

  // A teacher may end a fixed exam at any moment, and what is on the screen must count.
  useAutosave(`${agrees}${written}`, Boolean(sheet) && active && !answered, () => {
    const stay = { go_to: question.number, answer: onScreen() };
    view.draft({ sheet: stay }, { ...now(), input: input.current });
    setDrafted(true);
  });

  const confirm = () => give(onScreen());
  const ofSheet: SheetProps | undefined = sheet
    ? {
        number: question.number,
        answered: sheet.answered.with(question.number - 1, isChanged ? counts : Boolean(given)),
        isBusy: answered,
        onMove: (to) => give({ sheet: { ...to, answer: isChanged ? onScreen() : null } }),
      }
    : undefined;

  function submit(event: FormEvent) {
    event.preventDefault();
    if (ready && active) confirm();
  }

  function handIn() {
    const canCount = counts && isChanged;
    if (canCount) confirm();
    return canCount;
  }

  function admit() {
    if (answered || !active) return;
    setPicked([]);
    setText("");
    give({ dont_know: true });
  }

  return (
    <form className={styles.question} onSubmit={submit} {...noticing}>
      <div className={styles.progress}>
        {ticket.pupil && <BackToClass compact />}
        {!item.training && (
          <h2>
            {t(sheet ? "sheet.progress" : "progress", {
              number: question.number,
              most: question.max_length,
            })}
          </h2>
        )}
        <TimeLeft {...view} handIn={handIn} />
      </div>
      {readAloudLanguage() && <ReadAloud question={question} language={readAloudLanguage()} />}
      <PictureSource value={pictures}>
        {question.passage && <Passage passage={question.passage} />}
        <div id={stem} className={styles.stem}>
          {question.gaps ? <Gaps {...ofParts} /> : <Formatted shown={question} />}
        </div>
        {hasParts ? (
          <>
            {question.prompts && <Matching {...ofParts} />}
            {question.kind === "ordering" && <Ordering {...ofParts} />}
            {isAsDrawn && (
              <Checkbox label={t("sheet.sameOrder")} checked={agrees} onChange={setAgrees} />
            )}
            {refusal && (
              <Notice tone="danger" role="alert">
                {t(`refusals.${refusal}`)}
              </Notice>
            )}
          </>
        ) : typed ? (
          <TypedAnswer
            kind={question.kind}
            describedBy={stem}
            value={text}
            onChange={setText}
            locked={answered}
            refusal={refusal}
          />
        ) : (
          <Options
            question={question}
            labelledBy={stem}
            picked={picked}
            onChange={setPicked}
            locked={answered}
            feedback={feedback}
          />
        )}
        {feedback && (
          <Feedback
            feedback={feedback}
            right={outcome.verdict === "correct"}
            title={feedbackTitle}
          />
        )}
      </PictureSource>
      {ofSheet && <SheetMap {...ofSheet} />}
      <div className={styles.actions}>
        {answered && !feedback && (
          <div className={styles.slow}>
            <Notice role="status">{t("sending")}</Notice>
          </div>
        )}
        {feedback ? (
          <Onward last={!latest.item} onPress={dismiss} />
        ) : ofSheet ? (
          <SheetActions {...ofSheet} />
        ) : (
          <>
            <Button size="large" isDisabled={answered} onPress={admit}>
              {t("dontKnow")}
            </Button>
            <Button type="submit" variant="primary" size="large" isDisabled={!ready || answered}>
              {t("answer")}
            </Button>
          </>
        )}
      </div>
    </form>
  );
}

const DOUBLE_TAP_MS = 400;

/** It takes the place of the button just pressed, so a second tap must not skip the feedback. */
function Onward({ last, onPress }: { last: boolean; onPress: () => void }) {
  const { t } = useTranslation("quiz");
  const [guarded, setGuarded] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setGuarded(false), DOUBLE_TAP_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <Button variant="primary" size="large" isDisabled={guarded} onPress={onPress}>
      {last ? t("seeResult") : t("next")}
      <ArrowRight />
    </Button>
  );
}
