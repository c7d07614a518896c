import type { RunnerPlugin, Scene } from "../plugin";
import { Board, type BoardProps, type Puzzle } from "./Board";
import { FOUR, NINE, WAVES } from "./examples";
import { Problem } from "./Problem";

type Frame = Omit<BoardProps, "puzzle">;

const tap = (option: number, before?: number): Frame[] => [
  { finger: option, chosen: before },
  { finger: option, chosen: option },
];

const confirm = (chosen: number): Frame[] => [
  { chosen, finger: "confirm" },
  { chosen, fitted: chosen },
];

const look = (...groups: number[][]): Frame[] => groups.map((lit) => ({ lit }));

function scene(id: string, puzzle: Puzzle, ...parts: Frame[][]): Scene {
  const frames = parts.flat();
  function Demonstration({ beat }: { beat: number }) {
    return (
      <div inert style={{ height: "100%" }}>
        <Board isDemonstration puzzle={puzzle} {...frames[beat]} />
      </div>
    );
  }
  return { id, beats: frames.length, Demonstration };
}

export default {
  views: { matrices: Problem },
  tutorial: [
    scene("missing", WAVES, [{}, {}, { finger: "gap" }]),
    scene("choose", WAVES, [{}, {}], tap(1), confirm(1)),
    scene("change", WAVES, tap(0), [{ chosen: 0 }], tap(1, 0), confirm(1)),
    scene("four", FOUR, look([], [], [0, 1], [0, 1], [2, 3], [2, 3]), tap(3), confirm(3)),
    scene(
      "nine",
      NINE,
      look([], [], [0, 1, 2], [3, 4, 5], [6, 7, 8], [2, 5, 8]),
      tap(2),
      confirm(2),
    ),
    scene("ready", FOUR, [{}]),
  ],
} satisfies RunnerPlugin;
