import { ClipboardPen } from "lucide-react";

import type { InstrumentPlugin } from "../../examiner/instrumentPlugin";
import { Hint } from "../../ui/Layout";
import { inWords } from "./replies";

const LiveItem: InstrumentPlugin["LiveItem"] = ({ item: { questionnaire: page } }) => (
  <div>
    {page?.heading && <Hint>{page.heading}</Hint>}
    {page?.items.map((item) => {
      const reply = page.replies.find(({ id }) => id === item.id);
      return (
        <p key={item.id}>
          {item.text} <strong>{reply && inWords(item, reply)}</strong>
        </p>
      );
    })}
  </div>
);

export default { Icon: () => <ClipboardPen />, LiveItem } satisfies InstrumentPlugin;
