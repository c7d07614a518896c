import { useMutation } from "@tanstack/react-query";
import { Play, UserPlus, UsersRound } from "lucide-react";
import { useCallback, useState } from "react";
import { useTranslation } from "react-i18next";

import { folderOf } from "../../instruments/quiz/name";
import { TESTS } from "../../tablet/addresses";
import { enterPlace, fillPlace } from "../../tablet/places";
import { unseal } from "../../tablet/sealing";
import type { Person, Place, Preparation } from "../../tablet/storage";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { EmptyState } from "../../ui/EmptyState";
import { Card, Hint, Row } from "../../ui/Layout";
import { List } from "../../ui/List";
import { SearchField } from "../../ui/SearchField";
import { useLoaded } from "../../ui/useLoaded";
import { ErrorNotice } from "../shell/ErrorNotice";
import { NewcomerDialog } from "./NewcomerDialog";
import type { OnTablet } from "./records";
import { ScoreRow } from "./ScoreRow";

interface Props {
  tablet: OnTablet;
  preparation: Preparation;
  pinKey: CryptoKey;
}

type Named = { instrument: string; title: string | null };

const SEARCH_FROM = 6;

async function opened({ places, scores, open }: OnTablet, key: CryptoKey) {
  const people = new Map<string, Person>();
  for (const { personId, person } of [...(open ? [open] : []), ...places, ...scores]) {
    if (person && !people.has(personId)) people.set(personId, await unseal(key, person));
  }
  const found = await Promise.all(
    scores.map(async (score) => ({ ...score, ...(await unseal(key, score.found)) })),
  );
  const listed = [...people].map(([id, person]) => ({
    ...person,
    id,
    places: places.filter(({ personId }) => personId === id),
    scores: found.filter(({ personId }) => personId === id),
  }));
  return listed.sort((a, b) => a.code.localeCompare(b.code, undefined, { numeric: true }));
}

export function People(props: Props) {
  const { tablet, pinKey } = props;
  const { data, error } = useLoaded(useCallback(() => opened(tablet, pinKey), [tablet, pinKey]));
  // The list loads its tests' names as it mounts, so it waits until they are all known.
  return data ? <Opened {...props} people={data} /> : <ErrorNotice error={error} />;
}

function Opened(props: Props & { people: Awaited<ReturnType<typeof opened>> }) {
  const { tablet, preparation, pinKey, people } = props;
  const tests = [
    ...tablet.places.flatMap(({ waiting, onlineOnly }) => [...waiting, ...onlineOnly]),
    ...people.flatMap(({ scores }) => scores),
    ...(tablet.open ? [tablet.open.next] : []),
  ];
  const { t } = useTranslation(["offline", ...new Set(tests.map((it) => folderOf(it.instrument)))]);
  const nameOf = ({ instrument, title }: Named) => title ?? t(`name`, { ns: folderOf(instrument) });
  const [search, setSearch] = useState("");
  const [blank, setBlank] = useState<Place>();
  const [waitingForLeave, setWaiting] = useState<() => void>();
  const { open } = tablet;

  const entering = useMutation({
    async mutationFn(placeId: string | null) {
      if (placeId) await enterPlace(pinKey, placeId);
      location.replace(TESTS);
    },
  });
  /** Asks first, if someone else's test would be put away. */
  const inTurn = (placeId: string, go: () => void) =>
    open?.isLocal && open.placeId !== placeId ? setWaiting(() => go) : go();

  const names = (listed: Named[]) => listed.map(nameOf).join(" · ");
  const blanks = new Map<string, Place[]>();
  for (const place of tablet.places.filter(({ isBlank }) => isBlank)) {
    blanks.set(names(place.waiting), [...(blanks.get(names(place.waiting)) ?? []), place]);
  }
  const shown = people.filter(({ code }) =>
    code.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const isSent = (sessionId: string) => !tablet.unsent.some((it) => it.sessionId === sessionId);

  return (
    <>
      <ErrorNotice error={entering.error} />
      {people.length >= SEARCH_FROM && (
        <SearchField label={t("prepare.search")} value={search} onChange={setSearch} />
      )}
      {people.length + blanks.size === 0 && <EmptyState Icon={UsersRound} text={t("home.empty")} />}
      {shown.map(({ id, code, age_years, places, scores }) => (
        <Card key={id} title={`${code} · ${t("common:years", { count: age_years })}`}>
          {scores.length > 0 && (
            <List label={`${t("score.title")}: ${code}`}>
              {scores.map((score) => (
                <ScoreRow
                  key={score.sessionId}
                  score={score}
                  name={nameOf(score)}
                  isSent={isSent(score.sessionId)}
                />
              ))}
            </List>
          )}
          {open?.personId === id && (
            <Row>
              <Button
                variant="primary"
                aria-label={`${t("home.goOn")}: ${code}`}
                onPress={() => entering.mutate(open.placeId)}
              >
                <Play /> {t("home.goOn")}
              </Button>
              <span>{t("home.underWay", { name: nameOf({ ...open.next, ...open.test }) })}</span>
            </Row>
          )}
          {places.map((place) => (
            <PlaceRow
              key={place.id}
              place={place}
              code={code}
              names={names}
              begin={
                open?.placeId === place.id
                  ? undefined
                  : () => inTurn(place.id, () => entering.mutate(place.id))
              }
            />
          ))}
        </Card>
      ))}
      {[...blanks].map(([battery, [first, ...rest]]) => (
        <Card key={battery} title={t("blank.title", { number: rest.length + 1 })}>
          <Row>
            <Button onPress={() => first && inTurn(first.id, () => setBlank(first))}>
              <UserPlus /> {t("blank.add")}
            </Button>
            <span>{battery}</span>
          </Row>
        </Card>
      ))}
      {people.some(({ scores }) => scores.length > 0) && <Hint>{t("score.provisional")}</Hint>}
      {blank && (
        <NewcomerDialog
          taken={people.map(({ code }) => code.toLowerCase())}
          onClose={() => setBlank(undefined)}
          fill={async (newcomer) => {
            const unsuited = await fillPlace(preparation, pinKey, blank, newcomer);
            if (!unsuited) await entering.mutateAsync(blank.id);
            return unsuited && nameOf(unsuited);
          }}
        />
      )}
      {waitingForLeave && (
        <Dialog title={t("putAway.title")} onClose={() => setWaiting(undefined)}>
          <p>{t("putAway.text")}</p>
          <DialogActions>
            <Button onPress={() => setWaiting(undefined)}>{t("common:cancel")}</Button>
            <Button
              variant="danger"
              onPress={() => {
                setWaiting(undefined);
                waitingForLeave();
              }}
            >
              {t("putAway.confirm")}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}

function PlaceRow(props: {
  place: Place;
  code: string;
  names: (tests: Named[]) => string;
  begin?: () => void;
}) {
  const { t } = useTranslation("offline");
  const { place, code, names, begin } = props;
  const toGive = place.waiting.filter(({ skipped }) => !skipped);
  return (
    <>
      {toGive.length > 0 && (
        <Row>
          {begin && (
            <Button variant="primary" aria-label={`${t("home.begin")}: ${code}`} onPress={begin}>
              <Play /> {t("home.begin")}
            </Button>
          )}
          <span>{t("home.toGive", { tests: names(toGive) })}</span>
        </Row>
      )}
      {place.onlineOnly.length > 0 && (
        <Hint>{t("home.onlineOnly", { tests: names(place.onlineOnly) })}</Hint>
      )}
    </>
  );
}
