import { ArrowLeft, ArrowRight, Play, RotateCcw, Volume2, VolumeX } from "lucide-react";
import { useEffect, useState } from "react";
import { Trans, useTranslation } from "react-i18next";

import type { ItemViewProps, Scene } from "../../instruments/plugin";
import type { Instrument } from "../../instruments/registry";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { now } from "../press";
import runner from "../Runner.module.css";
import { BigButton, Notice } from "../screens/Notices";
import { Guide } from "./Guide";
import { Narrator } from "./narrator";
import styles from "./Tutorial.module.css";

const BEAT_MS = 1100;
/** A double tap on "Next" must not pass over a rule. */
const SHORTEST_SCENE_MS = 400;

/** Plays an instrument's scenes. Each waits for "Next", so that slow readers set the pace. */
export function Tutorial(props: ItemViewProps & { instrument: Instrument }) {
  const { instrument, item, active, answer, dismiss } = props;
  const { t, i18n } = useTranslation(["runner", instrument.name]);
  const [playing, setPlaying] = useState<{ index: number; since: number } | null>(null);
  const [speaking, setSpeaking] = useState(false);
  const [volume, setVolume] = useState(1);
  const [narrator] = useState(() => new Narrator(setSpeaking));
  const scenes = instrument.tutorial;
  const captionKey = (scene: Scene) => `${instrument.name}:tutorial.${scene.id}`;

  useEffect(() => (active ? () => narrator.hush() : undefined), [narrator, active]);
  useEffect(() => narrator.setVolume(volume), [narrator, volume]);

  function play(index: number) {
    if (playing && performance.now() - playing.since < SHORTEST_SCENE_MS) return;
    const scene = scenes[index];
    if (!scene) {
      answer({ proceed: true }, now());
      return dismiss();
    }
    setPlaying({ index, since: performance.now() });
    const caption = t(captionKey(scene));
    narrator.say({
      instrument: instrument.name,
      scene: scene.id,
      language: i18n.language,
      caption,
    });
  }

  const scene = playing && scenes[playing.index];
  if (!scene) {
    const greeting = item.id === "instructions_again" ? "again" : "first";
    return (
      <Notice title={t(`player.${greeting}.title`)} text={t(`player.${greeting}.text`)}>
        <BigButton onPress={() => play(0)}>
          <Play /> {t("player.start")}
        </BigButton>
      </Notice>
    );
  }

  const { index, since } = playing;
  return (
    <div className={styles.tutorial}>
      <h1 className={runner.unseen}>{t("phase.instructions")}</h1>
      <div className={styles.demonstration}>
        <Beats key={since} scene={scene} />
      </div>
      <div className={styles.speech}>
        <Guide mood={speaking ? "speaking" : "calm"} />
        <p className={styles.caption} aria-live="polite">
          <span>
            <Trans t={t} i18nKey={captionKey(scene)} components={{ b: <strong /> }} />
          </span>
        </p>
      </div>
      <div className={styles.controls}>
        <Button
          size="large"
          aria-label={t("player.back")}
          isDisabled={index === 0}
          onPress={() => play(index - 1)}
        >
          <ArrowLeft />
        </Button>
        <Button size="large" aria-label={t("player.replay")} onPress={() => play(index)}>
          <RotateCcw />
        </Button>
        <Button
          variant="primary"
          size="large"
          className={styles.next}
          onPress={() => play(index + 1)}
        >
          {index + 1 < scenes.length ? t("player.next") : t("player.finish")} <ArrowRight />
        </Button>
      </div>
      <div className={styles.status}>
        <div
          className={styles.dots}
          role="img"
          aria-label={t("player.progress", { number: index + 1, total: scenes.length })}
        >
          {scenes.map(({ id }, at) => (
            <span key={id} className={classes(at <= index && styles.reached)} />
          ))}
        </div>
        {narrator.hasVoice(i18n.language) && (
          <label className={styles.volume}>
            {volume > 0 ? <Volume2 /> : <VolumeX />}
            <input
              type="range"
              aria-label={t("player.volume")}
              max={1}
              step={0.1}
              value={volume}
              onChange={({ target }) => setVolume(target.valueAsNumber)}
            />
          </label>
        )}
      </div>
    </div>
  );
}

function Beats({ scene: { beats, Demonstration } }: { scene: Scene }) {
  const [beat, setBeat] = useState(0);
  useEffect(() => {
    if (beat + 1 >= beats) return;
    const timer = setTimeout(() => setBeat(beat + 1), BEAT_MS);
    return () => clearTimeout(timer);
  }, [beat, beats]);
  return <Demonstration beat={beat} />;
}
