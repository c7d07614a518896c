import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { useFigures } from "../shell/figures";
import styles from "./CurveChart.module.css";

type Curve = Schemas["Curve"];

const [WIDTH, HEIGHT] = [280, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 270, 10, 128];
const SHARES = [0, 0.5, 1];

export function CurveChart({ curve }: { curve: Curve }) {
  const { t } = useTranslation("calibration");
  const { number, percent } = useFigures();
  const observed = curve.observed ?? [];
  const isMastery = curve.axis === "mastery";
  const places = [...curve.x, ...observed.map(({ x }) => x)];
  const margin = isMastery ? 0.4 : 0;
  const [low, high] = [Math.min(...places) - margin, Math.max(...places) + margin];
  const across = (x: number) => LEFT + ((x - low) / (high - low || 1)) * (RIGHT - LEFT);
  const up = (share: number) => BOTTOM - share * (BOTTOM - TOP);
  const line = (shares: number[]) =>
    curve.x.map((x, at) => `${across(x)},${up(shares[at] ?? 0)}`).join(" ");
  const step = Math.ceil((high - low) / 8) || 1;
  const ticks = Array.from({ length: 9 }, (_, at) => (Math.ceil(low / step) + at) * step).filter(
    (tick) => tick <= high,
  );
  const most = Math.max(...observed.map(({ answers }) => answers));

  return (
    <svg
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={t(`curve.summary.${curve.axis}`, {
        oldLow: percent(curve.old[0]),
        oldHigh: percent(curve.old.at(-1)),
        low: percent(curve.new[0]),
        high: percent(curve.new.at(-1)),
      })}
      className={styles.chart}
    >
      {SHARES.map((share) => (
        <g key={share}>
          <line x1={LEFT} x2={RIGHT} y1={up(share)} y2={up(share)} className={styles.grid} />
          <text x={LEFT - 6} y={up(share) + 4} textAnchor="end">
            {percent(share)}
          </text>
        </g>
      ))}
      {ticks.map((tick) => (
        <text key={tick} x={across(tick)} y={BOTTOM + 18} textAnchor="middle">
          {isMastery ? t(tick ? "curve.mastered" : "curve.notMastered") : number(tick, 0)}
        </text>
      ))}
      {!isMastery && (
        <text x={(LEFT + RIGHT) / 2} y={HEIGHT - 5} textAnchor="middle">
          {t("curve.ability")}
        </text>
      )}
      <polyline points={line(curve.old)} className={styles.old} />
      <polyline points={line(curve.new)} className={styles.new} />
      {observed.map(({ x, share, answers }) => (
        <circle
          key={x}
          cx={across(x)}
          cy={up(share)}
          r={2 + 3 * Math.sqrt(answers / most)}
          className={styles.observed}
        />
      ))}
    </svg>
  );
}

export function Legend({ curves }: { curves: Curve[] }) {
  const { t } = useTranslation("calibration");
  if (curves.length === 0) return null;
  const entries = {
    old: <polyline points="1,6 27,6" className={styles.old} />,
    newer: <polyline points="1,6 27,6" className={styles.new} />,
    ...(curves.some(({ observed }) => observed?.length) && {
      "curve.observed": <circle cx={14} cy={6} r={4} className={styles.observed} />,
    }),
  };
  return (
    <p className={styles.legend}>
      <span>{t("curve.chance")}</span>
      {Object.entries(entries).map(([key, mark]) => (
        <span key={key}>
          <svg viewBox="0 0 28 12" aria-hidden>
            {mark}
          </svg>
          {t(key)}
        </span>
      ))}
    </p>
  );
}
