/** A time by both clocks: the wall clock can be set, and the page's own stops in sleep. */
export interface Moment {
  wall: number;
  page: number;
  pageId: number;
}

const pageId = Math.random();

export const thisMoment = (): Moment => ({ wall: Date.now(), page: performance.now(), pageId });

/** In milliseconds. Unknown if an earlier page noted the moment and the clock was then set back. */
export function ageOf(moment: Moment): number | undefined {
  const byPage = moment.pageId === pageId ? performance.now() - moment.page : -1;
  const age = Math.max(Date.now() - moment.wall, byPage);
  return age < 0 ? undefined : Math.round(age);
}
