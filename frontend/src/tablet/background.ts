/** What every page does on a tablet that is in use. */
import { putAway } from "./logs";
import { currentPreparation } from "./preparation";
import { keepSending } from "./sending";

/** `section` is the first part of the page's path. */
export async function start(section: string): Promise<void> {
  const isAnothers = ["join", "visit", "lms"].includes(section);
  if (isAnothers || (section !== "run" && !(await currentPreparation()))) await putAway();
  keepSending();
}
