import { useCallback, useEffect, useMemo, useState } from "react";

import { Running, startRun } from "../runner/Running";
import { Halted, Waiting } from "../runner/screens/Notices";
import { SittingDoor } from "../runner/sitting/SittingDoor";
import { useLoaded } from "../ui/useLoaded";
import { HOME } from "./addresses";
import { startEngine } from "./engine";
import { LocalTest } from "./LocalTest";
import { localDoor } from "./places";
import { wholeTest } from "./standIn";
import { read } from "./storage";

const leave = () => location.replace(HOME);

/** A sitting's door and its tests share this page, so that the engine starts only once. */
export default function OfflineTests() {
  const [round, setRound] = useState(0);
  const goOn = useCallback(() => setRound((last) => last + 1), []);
  useEffect(() => void startEngine(), []);
  return <DoorOrTest key={round} goOn={goOn} />;
}

function DoorOrTest({ goOn }: { goOn: () => void }) {
  const load = useCallback(async () => {
    const test = await LocalTest.load();
    const sitting = await read((stores) => stores.sitting.get("only"));
    if (test?.state.next.status !== "running") return { hasSitting: Boolean(sitting) };
    if (!test.state.isLocal) await test.takeOver();
    const ticket = { session: test.state.test.session_id, token: "", here: true };
    const run = startRun(ticket, (listener) => wholeTest(test, listener));
    return { run, ticket, hasSitting: Boolean(sitting) };
  }, []);
  const { data, error } = useLoaded(load);
  const door = useMemo(() => localDoor(goOn), [goOn]);
  const isEmpty = data && !data.run && !data.hasSitting;
  useEffect(() => (isEmpty ? leave() : undefined), [isEmpty]);

  if (error) return <Halted reason="storage" />;
  if (!data || isEmpty) return <Waiting offline={false} />;
  if (!data.run) return <SittingDoor door={door} here leave={leave} />;
  return (
    <Running run={data.run} ticket={data.ticket} onward={data.hasSitting ? goOn : undefined} />
  );
}
