import i18next from "i18next";
import { Circle, CircleCheck, Play } from "lucide-react";
import { Suspense, useCallback, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError } from "../../api/client";
import { useLoaded } from "../../ui/useLoaded";
import { HoldButton } from "../menu/HoldButton";
import { present } from "../presentation";
import { BigButton, Closing, Halted, Notice, Waiting } from "../screens/Notices";
import { useWakeLock } from "../useWakeLock";
import type { Door } from "./door";
import styles from "./SittingDoor.module.css";
import { SittingMenu } from "./SittingMenu";

/** How soon the end of a rest, or a change from the examiner's own screen, is noticed. */
const LOOK_EVERY_MS = { left: 1500, done: 10_000 };

interface Props {
  door: Door;
  /** The examiner handed over their own device. */
  here: boolean;
  leave: () => void;
}

/** The screen before, between and after a sitting's tests. */
export function SittingDoor({ door: keeper, here, leave }: Props) {
  const { t } = useTranslation("runner");
  const read = useCallback(async () => {
    const found = await keeper.read();
    present(found.presentation);
    if (i18next.language !== found.language) await i18next.changeLanguage(found.language);
    return found;
  }, [keeper]);
  const { data: door, error, reload } = useLoaded(read);
  const [isMenuOpen, setMenuOpen] = useState(false);
  const [failure, setFailure] = useState<"unreachable" | "refused">();
  const isShut = error instanceof ApiError && error.status === 401;
  const isDone = door?.tests_left === 0;
  useWakeLock(!isDone && !isShut);

  // After each reply, so that a slow one is never overtaken.
  useEffect(() => {
    if (isShut || !(door || error)) return;
    const timer = setTimeout(reload, LOOK_EVERY_MS[isDone ? "done" : "left"]);
    return () => clearTimeout(timer);
  }, [door, error, reload, isDone, isShut]);

  if (isShut)
    return (
      <Halted reason="expired">
        {here && <HoldButton prominent leadsTo="report" onHeld={leave} />}
      </Halted>
    );
  if (!door) return <Waiting offline={Boolean(error)} />;

  async function begin() {
    try {
      if (door) await keeper.begin(door);
    } catch (cause) {
      setMenuOpen(false);
      setFailure(cause instanceof ApiError && cause.status === 422 ? "refused" : "unreachable");
      reload();
    }
  }

  if (isDone) {
    return (
      <Closing here={here}>
        {!door.at_home && <HoldButton prominent leadsTo="report" onHeld={leave} />}
      </Closing>
    );
  }
  const { tests_ended: ended, tests_left: left } = door;
  const stage = door.resuming ? "resume" : ended === 0 ? "first" : "rest";
  const isResting = door.rest_seconds > 0;
  const text = failure
    ? t(`sitting.${failure}`)
    : t(`sitting.${isResting ? "resting" : stage}.text`);
  return (
    <>
      <Notice title={t(`sitting.${stage}.title`)} text={text} mood={ended ? "glad" : "calm"}>
        <div
          className={styles.progress}
          role="img"
          aria-label={t("sitting.progress", { ended, total: ended + left })}
        >
          {Array.from({ length: ended + left }, (_, place) =>
            place < ended ? (
              <CircleCheck key={place} className={styles.ended} />
            ) : (
              <Circle key={place} />
            ),
          )}
        </div>
        <div className={styles.go} inert={isResting}>
          <BigButton onPress={() => void begin()}>
            <Play /> {t(stage === "first" ? "gate.go" : "visit.go_on")}
          </BigButton>
        </div>
      </Notice>
      {!door.at_home && (
        <HoldButton prominent={false} leadsTo="menu" onHeld={() => setMenuOpen(true)} />
      )}
      <Suspense>
        {isMenuOpen && (
          <SittingMenu
            door={door}
            change={(key, wanted) => keeper.change(key, wanted).finally(reload)}
            begin={() => void begin()}
            leave={leave}
            close={() => setMenuOpen(false)}
          />
        )}
      </Suspense>
    </>
  );
}
