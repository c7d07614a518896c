import { classes } from "../../ui/classes";
import type { Mood } from "./Guide";
import styles from "./Guide.module.css";

/** The children's guide, of painted wood. */
export function Owl({ mood }: { mood: Mood }) {
  return (
    <svg className={classes(styles.guide, styles[mood])} viewBox="0 0 220 220" aria-hidden>
      <ellipse cx="110" cy="210" rx="62" ry="7" fill="#3c3014" opacity="0.13" />
      {[1, -1].map((side) => (
        <g key={side} transform={`translate(110 0) scale(${side} 1)`}>
          <path
            className={styles.wing}
            d="M58 104c28 10 36 48 18 78-20-12-30-44-18-78z"
            fill="#9a6230"
          />
          <path d="M22 34q24-4 38-20 10 22 2 48z" fill="#9a6230" />
        </g>
      ))}
      <path
        d="M110 26c46 0 72 30 72 84 0 58-26 94-72 94s-72-36-72-94c0-54 26-84 72-84z"
        fill="#cf9457"
      />
      <path d="M110 26c46 0 72 30 72 84 0 58-26 94-72 94 70-24 76-150 0-178z" fill="#c18547" />
      <ellipse cx="110" cy="162" rx="44" ry="37" fill="#f8e9cb" />
      <path
        d="M88 163q7 9 14 0m16 0q7 9 14 0m-29 16q7 9 14 0"
        fill="none"
        stroke="#cf9457"
        strokeWidth="3.5"
        strokeLinecap="round"
      />
      {[1, -1].map((side) => (
        <g key={side} transform={`translate(110 0) scale(${side} 1)`}>
          <circle cx="28" cy="84" r="33" fill="#fff8e8" />
          <ellipse cx="42" cy="103" rx="8" ry="5" fill="#f2b79c" />
          <rect x="10" y="197" width="28" height="13" rx="6.5" fill="#e8962c" />
        </g>
      ))}
      {[84, 136].map((x) => (
        <Eye key={x} x={x} mood={mood} />
      ))}
      <path
        d="M110 138l-23-10v22zl23-10v22z"
        fill="#14595c"
        stroke="#14595c"
        strokeWidth="4"
        strokeLinejoin="round"
      />
      <circle cx="110" cy="138" r="6" fill="#0c4043" />
      <path className={styles.jaw} d="M101 104h18q-2 14-9 15-7-1-9-15z" fill="#a85612" />
      <path d="M97 100q13-11 26 0-4 12-13 17-9-5-13-17z" fill="#f0a236" />
    </svg>
  );
}

function Eye({ x, mood }: { x: number; mood: Mood }) {
  if (mood === "glad" || mood === "asleep") {
    const lid = mood === "glad" ? `M${x - 13} 87q13-19 26 0` : `M${x - 13} 81q13 14 26 0`;
    return <path d={lid} fill="none" stroke="#1c2b2c" strokeWidth="5" strokeLinecap="round" />;
  }
  return (
    <g className={styles.eye}>
      <circle cx={x} cy="83" r="14" fill="#1c2b2c" />
      <circle cx={x - 4} cy="78" r="4.5" fill="#fff" />
    </g>
  );
}
