import { ArrowLeft, ArrowRight } from "lucide-react";

import { Cross } from "../tasks/Field";
import { taskPlugin } from "../tasks/plugin";
import type { Moment, PictureProps } from "../tasks/task";

const ARROW = "M-5-1.1h5v-3L5 0 0 4.1v-3h-5z";

function Picture({ display, trial }: PictureProps) {
  if (display === "fixation") return <Cross />;
  if (display !== "stimulus") return null;
  return trial.symbols.map((symbol, place) => (
    <g key={place} transform={`translate(${14 + 12 * place} 50)`}>
      {symbol === "dot" ? (
        <circle r="2" />
      ) : (
        <path d={ARROW} transform={symbol === "left" ? "scale(-1 1)" : undefined} />
      )}
    </g>
  ));
}

const SYMBOLS: Record<string, string> = { "<": "left", ">": "right", ".": "dot" };

function example(row: string): Moment[] {
  const trial = { symbols: [...row].map((sign) => SYMBOLS[sign] ?? "") };
  const drawing = (
    <>
      <Picture display="stimulus" trial={trial} />
      <rect x="43.6" y="41" width="12.8" height="18" rx="3" fill="none" stroke="#e19a3c" />
    </>
  );
  const shown: Moment = { display: "stimulus", trial, drawing };
  return [shown, shown, { ...shown, press: Number(row[3] === ">"), feedback: "right" }];
}

export default taskPlugin({
  name: "flanker",
  Picture,
  magnification: 1.2,
  keys: [["ArrowLeft"], ["ArrowRight"]],
  pads: [<ArrowLeft />, <ArrowRight />],
  tutorial: {
    middle: [...example("...<..."), ...example(">>>>>>>")],
    others: [...example("<<<><<<"), ...example("><><<><")],
    ready: example(">>><>>>"),
  },
});
