import { keepPreviousData, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { List, ListRow } from "../../ui/List";
import { Badge, type Tone } from "../../ui/Notice";
import { Pager } from "../../ui/Pager";
import { NotForReaders } from "../access/readers";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { NotFoundScreen } from "../shell/ErrorScreens";
import { Page } from "../shell/Page";
import { NewFit } from "./NewFit";
import {
  type Calibration,
  calibrationsQuery,
  fitPath,
  type Subject,
  subjectId,
  subjectsQuery,
} from "./records";
import { useSubjectTitle, useVersionText } from "./texts";
import { Versions } from "./Versions";

const FITS_A_PAGE = 5;
const TONES: Partial<Record<Calibration["status"], Tone>> = { running: "note", failed: "danger" };

export default function SubjectScreen({ id }: { id: string }) {
  const subject = useSuspenseQuery(subjectsQuery).data.find((each) => subjectId(each) === id);
  return subject ? <Found subject={subject} /> : <NotFoundScreen />;
}

function Found({ subject }: { subject: Subject }) {
  const { t } = useTranslation("calibration");
  const title = useSubjectTitle([subject])(subject);
  const describe = useVersionText();
  const { version } = subject;
  return (
    <Page
      title={title}
      subtitle={`${t("versions.number", { number: version.number })} · ${describe(version)}`}
      back={{ to: "/calibration", label: t("title") }}
    >
      <NotForReaders>
        <NewFit subject={subject} />
      </NotForReaders>
      <Fits subject={subject} />
      <Versions subject={subject} />
    </Page>
  );
}

function Fits({ subject }: { subject: Subject }) {
  const { t } = useTranslation("calibration");
  const { dayAndTime } = useDates();
  const [offset, setOffset] = useState(0);
  const { data, error } = useQuery({
    ...calibrationsQuery(subject, offset, FITS_A_PAGE),
    placeholderData: keepPreviousData,
  });
  if (!data?.total) return <ErrorNotice error={error} />;
  return (
    <>
      <h2>{t("fits")}</h2>
      <List label={t("fits")}>
        {data.items.map((fit) => (
          <ListRow
            key={fit.id}
            title={<Link to={fitPath(fit.id)}>{dayAndTime(fit.created_at)}</Link>}
            badge={
              fit.published_version ? (
                <Badge tone="success">{t("publishedAs", { number: fit.published_version })}</Badge>
              ) : (
                <Badge tone={TONES[fit.status]}>{t(`status.${fit.status}`)}</Badge>
              )
            }
            detail={[
              t(fit.sessions ? "source.sessions" : "source.file"),
              ...(fit.outcome ? [t("people", { count: fit.outcome.note.people })] : []),
            ].join(" · ")}
          />
        ))}
      </List>
      <Pager offset={offset} limit={FITS_A_PAGE} total={data.total} onChange={setOffset} />
    </>
  );
}
