import { type ReactNode, useId } from "react";

import styles from "./Table.module.css";

interface Props {
  caption: string;
  columns: { title: ReactNode; align?: "start" | "end" }[];
  rows: ReactNode[][];
  /** In view while a very wide table scrolls. */
  keepsFirstColumn?: boolean;
}

export function Table({ caption, columns, rows, keepsFirstColumn }: Props) {
  const id = useId();
  return (
    <div className={styles.frame}>
      <p id={id} className={styles.caption}>
        {caption}
      </p>
      {/* Focusable, so that the keyboard can scroll a table that is wider than the screen. */}
      <div role="group" aria-labelledby={id} tabIndex={0} className={styles.scroller}>
        <table
          aria-labelledby={id}
          className={styles.table}
          data-keeps-first={keepsFirstColumn}
          data-wide={columns.length > 5 || undefined}
        >
          <thead>
            <tr>
              {columns.map(({ title, align }, place) => {
                const Cell = title ? "th" : "td";
                return (
                  <Cell key={place} data-align={align}>
                    {title}
                  </Cell>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {rows.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, place) => (
                  <td key={place} data-align={columns[place]?.align}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
