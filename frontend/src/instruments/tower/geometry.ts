import { beadsOn, CAPACITY, PEGS, type Bead, type Peg, type Position } from "./rules";

export interface Point {
  x: number;
  y: number;
}

export const WIDTH = 600;
export const HEIGHT = 480;
export const BASE_Y = 398;
export const BEAD = { width: 116, height: 90 };
/** Where a picture starts that needs no room for a lifted bead. */
export const STILL_TOP = 96;

export const pegX = (peg: Peg) => 116 + 184 * peg;
/** A peg ends just above its last bead, so its length shows how many it holds. */
export const pegTop = (peg: Peg) => BASE_Y - CAPACITY[peg] * BEAD.height - 20;
export const beadY = (height: number) => BASE_Y - (height + 0.5) * BEAD.height;
const hoverY = (peg: Peg) => pegTop(peg) - BEAD.height / 2 - 10;

export interface Place extends Point {
  bead: Bead;
  peg: Peg;
  height: number;
}

/** Always in the same order of beads, so that each keeps its element while it moves. */
export function placesOf(position: Position, lifted: Peg | null): Place[] {
  const places = PEGS.flatMap((peg) =>
    beadsOn(position, peg).map((bead, height, stack) => {
      const raised = peg === lifted && height === stack.length - 1;
      return { bead, peg, height, x: pegX(peg), y: raised ? hoverY(peg) : beadY(height) };
    }),
  );
  return places.sort((a, b) => a.bead.localeCompare(b.bead));
}

/** Up its own peg, across above the taller of the two pegs, and down. */
export function route(from: Point, to: Place): Point[] {
  if (Math.abs(from.x - to.x) < 1) return [from, to];
  const passed = PEGS.find((peg) => pegX(peg) >= Math.min(from.x, to.x) - BEAD.width / 2);
  const y = Math.min(from.y, hoverY(passed ?? to.peg));
  return [from, { x: from.x, y }, { x: to.x, y }, to];
}
