import { classes } from "../../ui/classes";
import { guideChosen } from "../presentation";
import styles from "./Guide.module.css";
import { Owl } from "./Owl";

export type Mood = "calm" | "speaking" | "glad" | "asleep";

/** It is decoration; whatever it says is also written. */
export function Guide({ mood }: { mood: Mood }) {
  if (guideChosen() === "owl") return <Owl mood={mood} />;
  return (
    <svg className={classes(styles.guide, styles[mood])} viewBox="0 0 220 220" aria-hidden>
      {guideChosen() === "person" && <Person mood={mood} />}
    </svg>
  );
}

const SKIN = "#d9a680";
const HAIR = "#4b4540";

/** The adults' guide, who neither waves nor sleeps. */
function Person({ mood }: { mood: Mood }) {
  return (
    <g data-person>
      <circle cx="110" cy="110" r="104" fill="#e2efec" />
      <path d="M34 181q8-22 52-31h48q44 9 52 31a104 104 0 0 1-152 0z" fill="#14595c" />
      <path d="M94 126h32v26q-16 20-32 0z" fill="#c9946e" />
      <path d="M86 150l8-4q16 24 32 0l8 4q-6 22-24 26-18-4-24-26z" fill="#f7f4ed" />
      <path d="M66 92q-4-58 44-58t44 58q2 24-8 34H74q-10-10-8-34z" fill={HAIR} />
      <path d="M76 84q0-36 34-36t34 36q0 54-34 56-34-2-34-56z" fill={SKIN} />
      <path d="M73 88q-2-46 38-46 38 0 36 46-8-12-10-26-22 16-56 14z" fill={HAIR} />
      <g fill="none" stroke={HAIR} strokeWidth="2.4" strokeLinecap="round">
        <path d="M88 86q7-4 14-1M118 85q7-3 14 1" />
        <path d="M109 100l-3 11q4 2 8 0" stroke="#b27f5b" />
      </g>
      <g className={styles.eye} fill="#1c2b2c">
        <circle cx="95" cy="96" r="3.2" />
        <circle cx="125" cy="96" r="3.2" />
      </g>
      <path
        d={mood === "glad" ? "M98 119q12 12 24 0" : "M100 121q10 6 20 0"}
        fill="none"
        stroke="#8d4a3f"
        strokeWidth="2.8"
        strokeLinecap="round"
      />
    </g>
  );
}
