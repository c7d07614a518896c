import { useCallback } from "react";

import { isInUse } from "../../tablet/inUse";
import { useLoaded } from "../../ui/useLoaded";
import { Waiting } from "../screens/Notices";
import { forgetTicket, takeTicket } from "../session/ticket";
import { tokenIn } from "../session/token";
import { serversDoor } from "./door";
import { SittingDoor } from "./SittingDoor";

/** Where a sitting's link leads. */
export default function LinkedDoor({ link }: { link: URLSearchParams }) {
  const id = link.get("sitting") ?? "";
  const load = useCallback(async () => {
    const token = tokenIn(link.get("token"));
    const door = serversDoor(link, token);
    if (!isInUse()) return door;
    return import("../../tablet/doorStandby")
      .then(({ withStandby }) => withStandby(door, id, token))
      .catch(() => door);
  }, [link, id]);
  const door = useLoaded(load).data;

  function toRecords() {
    const last = takeTicket();
    if (last) forgetTicket(last);
    location.replace(`/sittings/${encodeURIComponent(id)}`);
  }

  if (!door) return <Waiting offline={false} />;
  return <SittingDoor door={door} here={link.get("here") === "1"} leave={toRecords} />;
}
