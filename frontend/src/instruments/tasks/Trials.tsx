import { memo, useEffect, useRef } from "react";

import { timeOf } from "../../runner/press";
import type { ItemViewProps } from "../plugin";
import { BlockRunner } from "./blockRunner";
import { Drawing, Field, padAt, Verdict } from "./Field";
import { screenClock } from "./frames";
import { type Block, type Feedback, feedbackFor, type Task } from "./task";

const FEEDBACK: Feedback[] = ["right", "wrong", "missed"];
/** Offline, the runner's own notice takes over after this. */
const LONGEST_WAIT_MS = 1000;

/** Every display of the block is in the page from the start, so a switch is one attribute. */
const Layers = memo(function Layers({ task, block }: { task: Task; block: Block }) {
  return (
    <>
      {FEEDBACK.map((feedback) => (
        <div key={feedback} data-layer={feedback} data-display="feedback" hidden>
          <Verdict feedback={feedback} />
        </div>
      ))}
      {block.trials.flatMap((trial, at) =>
        block.displays.map(({ name }, position) => (
          <div
            key={`${at}-${position}`}
            data-layer={`${at}-${position}`}
            data-display={name}
            hidden={at + position > 0}
          >
            <Drawing>
              <task.Picture display={name} trial={trial} />
            </Drawing>
          </div>
        )),
      )}
    </>
  );
});

interface Props {
  task: Task;
  block: Block;
  view: ItemViewProps;
}

/** Runs a block. React draws it once and takes no part in its timing. */
export function Trials({ task, block, view }: Props) {
  const { active, outcome, dismiss } = view;
  const field = useRef<HTMLDivElement>(null);
  const runner = useRef<BlockRunner>(null);
  const finished = useRef(false);
  const closing = useRef<number>(undefined);
  const latest = useRef(view);
  useEffect(() => {
    latest.current = view;
  });

  useEffect(() => {
    const root = field.current;
    if (!active || !root || finished.current) return;
    // Once broken off, even by a glance at the examiner's menu, a block cannot go on.
    if (runner.current) {
      return latest.current.send({ event: "interruption" }, { time: performance.now() });
    }
    const started = new BlockRunner(screenClock, block.displays, block.trials.length, {
      show(trial, position, responses) {
        const isFeedback = block.displays[position]?.name === "feedback";
        if (position === 0) markPressed(root, null);
        const verdict = isFeedback ? [feedbackFor(task, block.trials, responses)] : [];
        reveal(root, `${trial}-${position}`, ...verdict);
      },
      recorded(response, input, isLast) {
        const { send, answer, dismiss } = latest.current;
        (isLast ? answer : send)({ trials: [response] }, { time: performance.now(), input });
        if (!isLast) return;
        finished.current = true;
        reveal(root, "0-0");
        markPressed(root, null);
        closing.current = setTimeout(dismiss, LONGEST_WAIT_MS);
      },
    });
    runner.current = started;

    const listening = new AbortController();
    const { signal } = listening;
    function onKey(event: KeyboardEvent) {
      const response = task.keys.findIndex((codes) => codes.includes(event.code));
      if (response < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      const gesture = { time: timeOf(event), input: "keyboard" } as const;
      if (!event.repeat && started.respond(response, gesture)) markPressed(root, response);
    }
    addEventListener("keydown", onKey, { signal });
    addEventListener("blur", () => started.setFocused(false), { signal });
    addEventListener("focus", () => started.setFocused(true), { signal });
    started.setFocused(document.hasFocus());
    if (task.keys.length === 0) {
      // A moment later, since the stage takes the focus when it becomes active.
      queueMicrotask(() => root.querySelector<HTMLElement>(padAt(0))?.focus());
    }
    return () => {
      listening.abort();
      started.stop();
      reveal(root, "0-0");
    };
  }, [active, task, block]);

  // The field stays up until the next block has come, so that nothing flickers between them.
  useEffect(() => () => clearTimeout(closing.current), []);
  useEffect(() => {
    if (outcome?.verdict === "recorded") dismiss();
  }, [outcome, dismiss]);

  return (
    <Field
      ref={field}
      task={task}
      responses={block.responses}
      onRespond={(response, gesture) => {
        if (runner.current?.respond(response, gesture)) markPressed(field.current, response);
      }}
    >
      <Layers task={task} block={block} />
    </Field>
  );
}

function reveal(root: HTMLElement, ...names: string[]) {
  for (const shown of root.querySelectorAll("[data-layer]:not([hidden])")) {
    shown.toggleAttribute("hidden", true);
  }
  for (const name of names) root.querySelector(`[data-layer="${name}"]`)?.removeAttribute("hidden");
}

function markPressed(root: HTMLElement | null, response: number | null) {
  root?.querySelector("[data-pressed]")?.removeAttribute("data-pressed");
  if (response !== null) root?.querySelector(padAt(response))?.setAttribute("data-pressed", "");
}
