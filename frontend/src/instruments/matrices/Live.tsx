import type { Schemas } from "../../api/client";
import { Board } from "./Board";

export default function Live({ item: { matrices } }: { item: Schemas["Item"] }) {
  return (
    <div inert style={{ width: "100%", height: "100%" }}>
      {matrices && <Board puzzle={matrices} message={<span />} />}
    </div>
  );
}
