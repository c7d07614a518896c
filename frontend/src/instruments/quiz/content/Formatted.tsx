import { createContext, Fragment, type ReactNode, use } from "react";

import type { Schemas } from "../../../api/client";
import styles from "./content.module.css";
import { Picture, Recording } from "./Picture";
import { type Block, GAP, pictureUnder, type Run, type Shown, type Style } from "./rich";
import { Scrolling, WithFormulas } from "./RichText";

/** Draws what stands in place of `[[1]]`, given its place from 0. */
export const GapSlot = createContext<((place: number) => ReactNode) | null>(null);

const TAGS: Partial<Record<Style, "strong" | "em" | "u" | "s" | "sup" | "sub" | "code" | "mark">> =
  {
    bold: "strong",
    italic: "em",
    underline: "u",
    strike: "s",
    raised: "sup",
    lowered: "sub",
    code: "code",
    highlight: "mark",
  };

/** An author's text with its formatting, pictures and recordings. None of it is read as HTML. */
export function Formatted({ shown }: { shown: Shown }) {
  const blocks = shown.rich ?? [{ runs: [{ text: shown.text }] }];
  const starts = blocks.flatMap(({ marker }, at) => (marker && blocks[at - 1]?.marker ? [] : at));
  return (
    <>
      <Scrolling className={styles.formatted}>
        {starts.map((start, at) => {
          const group = blocks.slice(start, starts[at + 1]);
          const drawn = group.map((block, place) => <Drawn key={place} {...block} />);
          return group[0]?.marker ? (
            <span key={start} role="list">
              {drawn}
            </span>
          ) : (
            <Fragment key={start}>{drawn}</Fragment>
          );
        })}
      </Scrolling>
      <Picture picture={pictureUnder(shown)} />
    </>
  );
}

function Drawn({ kind = "paragraph", runs, marker, indent, rows }: Block) {
  if (kind === "table") return <Grid rows={rows ?? []} />;
  return (
    <span
      role={marker ? "listitem" : undefined}
      className={kind === "code" ? styles.code : marker ? styles.item : undefined}
      style={indent ? { marginInlineStart: `${1.5 * indent}em` } : undefined}
    >
      {marker && <span className={styles.marker}>{marker}</span>}
      <span>
        <Runs runs={runs} isCode={kind === "code"} />
      </span>
    </span>
  );
}

function Grid({ rows }: { rows: Schemas["RichCell"][][] }) {
  return (
    <table>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map(({ runs = [], is_heading, columns, rows }, at) => {
              const Cell = is_heading && runs.length > 0 ? "th" : "td";
              return (
                <Cell key={at} colSpan={columns ?? undefined} rowSpan={rows ?? undefined}>
                  <Runs runs={runs} isCode={false} />
                </Cell>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Runs({ runs = [], isCode }: { runs: Run[] | undefined; isCode: boolean }) {
  const slot = use(GapSlot);
  return runs.map(({ text = "", styles: own, picture, audio }, place) => {
    if (picture) return <Picture key={place} picture={picture} />;
    if (audio) return <Recording key={place} {...audio} />;
    const pieces = (slot ? text.split(GAP) : [text]).map((piece, at) => (
      <Fragment key={at}>
        {at % 2 ? (
          slot?.(+piece - 1)
        ) : isCode || own?.includes("code") ? (
          piece
        ) : (
          <WithFormulas text={piece} />
        )}
      </Fragment>
    ));
    const styled = (own ?? []).reduce<ReactNode>((inner, style) => {
      const Tag = TAGS[style] ?? "span";
      return <Tag data-style={style}>{inner}</Tag>;
    }, pieces);
    return <Fragment key={place}>{styled}</Fragment>;
  });
}
