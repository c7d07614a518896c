import { Suspense } from "react";

import type { Schemas } from "../../api/client";
import { Formatted } from "../../instruments/quiz/content/Formatted";
import { classes } from "../../ui/classes";
import { Card, Facts } from "../../ui/Layout";
import { Loading } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { svgAddress } from "../../ui/svgAddress";
import { Table } from "../../ui/Table";
import { pluginFor } from "../instrumentPlugin";
import { StaffPictures } from "../StaffPictures";
import styles from "./ReportDocument.module.css";

const TONES = { note: "note", caution: "caution", invalid: "danger" } as const;

export function ReportDocument({ report }: { report: Schemas["Report"] }) {
  const tools = pluginFor(report.instrument)?.reportTools;
  return (
    <article lang={report.language} className={styles.report}>
      <div className={styles.facts}>
        <Facts facts={report.facts} />
      </div>
      {report.sections.map(({ id, title, blocks }) => {
        const Tool = tools?.[id];
        return (
          <Card key={id} title={title}>
            {blocks.map((block, place) => (
              <Block key={place} {...block} />
            ))}
            <Suspense fallback={<Loading />}>{Tool && <Tool report={report} />}</Suspense>
          </Card>
        );
      })}
    </article>
  );
}

/** Sections that belong to no single report. */
export function Sections({ sections }: { sections: Schemas["Section"][] }) {
  return (
    <div className={styles.report}>
      {sections.map(({ id, title, blocks }) => (
        <Card key={id} title={title}>
          {blocks.map((block, place) => (
            <Block key={place} {...block} />
          ))}
        </Card>
      ))}
    </div>
  );
}

function Block({ text, table, chart, flag }: Schemas["Block"]) {
  if (text) return <p className={styles[text.style ?? "body"]}>{text.text}</p>;
  if (table) {
    const rows = table.rows.map((cells) => cells.map((cell) => <Cell {...cell} />));
    return <Table {...table} rows={rows} />;
  }
  if (chart) {
    return (
      <figure className={classes(styles.chart, chart.wide && styles.wide)}>
        <Picture {...chart.picture} />
        <figcaption className={styles.small}>{chart.caption}</figcaption>
      </figure>
    );
  }
  if (flag) return <Notice tone={TONES[flag.severity]}>{flag.text}</Notice>;
}

function Cell({ text, picture, formatted }: Schemas["Cell"]) {
  if (formatted)
    return (
      <StaffPictures>
        <Suspense fallback={text}>
          <Formatted shown={formatted} />
        </Suspense>
      </StaffPictures>
    );
  if (!picture) return <span className={styles.lines}>{text}</span>;
  return (
    <span className={styles.cell}>
      <Picture svg={picture.svg} alt={picture.alt === text ? "" : picture.alt} />
      {text}
    </span>
  );
}

function Picture({ svg, alt }: Schemas["Picture"]) {
  return <img src={svgAddress(svg)} alt={alt} />;
}
