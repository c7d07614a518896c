/**
 * How long an item has been in view. Times are on the `performance.now()` scale, which is also the
 * scale of event timestamps, so a busy page does not lengthen a response time.
 */
export class ItemClock {
  private runningSince: number | null = null;

  /** `banked` is the time already spent on the item, before a reload. */
  constructor(private banked = 0) {}

  run(time: number): void {
    this.runningSince ??= time;
  }

  hold(time: number): void {
    this.banked = this.elapsedAt(time);
    this.runningSince = null;
  }

  restart(time: number): void {
    this.banked = 0;
    if (this.runningSince !== null) this.runningSince = time;
  }

  elapsedAt(time: number): number {
    // An event can be older than the paint that started the clock.
    const running = this.runningSince === null ? 0 : Math.max(0, time - this.runningSince);
    return Math.round((this.banked + running) * 10) / 10;
  }
}
