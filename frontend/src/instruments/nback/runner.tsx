import { useTranslation } from "react-i18next";

import { taskPlugin } from "../tasks/plugin";
import type { Block, Moment, PictureProps } from "../tasks/task";

function Picture({ display, trial }: PictureProps) {
  return (
    display === "stimulus" && (
      <text x="50" y="50" fontSize="17" letterSpacing="1">
        {trial.symbols[0]}
      </text>
    )
  );
}

/** A row of words whose last repeats its first. Only the first `shown` have come yet. */
function Chain({ back, shown = back + 1 }: { back: number; shown?: number }) {
  const { t } = useTranslation("nback");
  const words = t("example_words").split(" ").slice(0, back);
  const pitch = Math.min(26, 98 / (back + 1));
  const x = (place: number) => 50 + pitch * (place - back / 2);
  const matched = shown > back;
  return (
    <>
      {[...words, words[0]].slice(0, shown).map((word, place) => (
        <text
          key={place}
          x={x(place)}
          y="59"
          fontSize={pitch * 0.36}
          fill={place === shown - 1 || (matched && place === 0) ? "#fff" : "#8c8c8c"}
        >
          {word}
        </text>
      ))}
      {matched && (
        <g fill="#e19a3c">
          <path d={`M${x(back)} 53v-8H${x(0)}v6`} fill="none" stroke="#e19a3c" strokeWidth="0.7" />
          <path d={`M${x(0) - 1.8} 50h3.6l-1.8 3.4z`} />
          <text x="50" y="39" fontSize="7">
            {back}
          </text>
        </g>
      )}
    </>
  );
}

function Reminder({ block }: { block: Block }) {
  return <Chain back={block.back ?? 1} />;
}

function Match() {
  return useTranslation("nback").t("responses.0");
}

function example(back: number): Moment[] {
  const after = (shown: number): Moment => ({
    display: "stimulus",
    trial: { symbols: [] },
    drawing: <Chain back={back} shown={shown} />,
  });
  return [
    ...Array.from({ length: back + 1 }, (_, place) => after(place + 1)),
    { ...after(back + 1), press: 0, feedback: "right" },
  ];
}

export default taskPlugin({
  name: "nback",
  Picture,
  magnification: 1.5,
  Reminder,
  keys: [["Space"]],
  pads: [<Match />],
  tutorial: { one: example(1), two: example(2), more: example(3), ready: example(4) },
});
