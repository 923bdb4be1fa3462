// Edited workspaces, kept in the browser. Each has a key of its own, so that neither opening something else nor a
// second tab overwrites one.

import { deserialise, serialise, type Workspace } from "./workspace";

const PREFIX = "sheen.draft.";
const LATEST = "sheen.latest";

export interface Draft {
  key: string;
  name: string;
  started: Date;
}

/** Null where the browser keeps nothing, or what it kept cannot be read. */
function attempt<T>(work: () => T): T | null {
  try {
    return work();
  } catch {
    return null;
  }
}

export function newDraftKey(): string {
  return `${PREFIX}${Date.now()}`;
}

export function readDraft(key: string): Workspace | null {
  return attempt(() => deserialise(localStorage.getItem(key) ?? ""));
}

/** What this tab showed last, or else what any tab did. */
export function latestDraft(): { key: string; workspace: Workspace } | null {
  const key = attempt(() => sessionStorage.getItem(LATEST) ?? localStorage.getItem(LATEST));
  const workspace = key === null ? null : readDraft(key);
  return key !== null && workspace ? { key, workspace } : null;
}

/** Says whether it could. Workspaces that are not edited all share one place. */
export function saveDraft(key: string, workspace: Workspace): boolean {
  const place = workspace.isEdited ? key : "sheen.unedited";
  const saved = attempt(() => {
    localStorage.setItem(place, serialise(workspace));
    for (const storage of [sessionStorage, localStorage]) storage.setItem(LATEST, place);
    return true;
  });
  return saved ?? false;
}

export function deleteDraft(key: string): void {
  attempt(() => localStorage.removeItem(key));
}

/** The newest first. */
export function listDrafts(): Draft[] {
  const keys = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(PREFIX));
  return keys
    .sort()
    .reverse()
    .flatMap((key) => {
      const name = readDraft(key)?.main.name;
      return name === undefined ? [] : [{ key, name, started: new Date(Number(key.slice(PREFIX.length))) }];
    });
}
