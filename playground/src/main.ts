// Starts the page, and decides which workspace is open: from a link, a draft, files or an example.

import "./style/index.css";

import { fetchModule } from "../module/sheen";
import { BackgroundCompiler } from "./compiler/background";
import { Header } from "./header";
import { copy, noticeBoard, notify, reasonOf } from "./outward";
import { Workbench } from "./workbench";
import { deleteDraft, latestDraft, newDraftKey, readDraft, saveDraft } from "./workspace/drafts";
import { example } from "./workspace/examples";
import { readFile, workspaceOf } from "./workspace/files";
import { isLink, linkTo, readLink } from "./workspace/links";
import type { Workspace } from "./workspace/workspace";

const FIRST_EXAMPLE = "raymarch.frag";

let draftKey = newDraftKey();
let isDraftListed = false;
let isSaved = true;

const workbench = new Workbench(save);
const header = new Header({
  openExample(name) {
    open({ ...example(name), panes: workbench.workspace.panes });
  },
  openDraft(key) {
    const draft = readDraft(key);
    if (draft) open(draft, key);
  },
  deleteDraft() {
    if (!confirm(`Delete this draft of ${workbench.workspace.main.name}?`)) return;
    deleteDraft(draftKey);
    open(example(FIRST_EXAMPLE));
  },
  openFiles: (files) => void openFiles(files),
  share: () => void share(),
});

function save(): void {
  const { workspace } = workbench;
  // The link no longer says what is here.
  if (isLink(location.hash)) history.replaceState(null, "", location.pathname + location.search);
  const wasSaved = isSaved;
  isSaved = saveDraft(draftKey, workspace) || !workspace.isEdited;
  if (wasSaved && !isSaved) notify("The browser has no room to keep this draft. Download it, or delete other drafts.");
  if (isDraftListed !== workspace.isEdited) header.listDrafts((isDraftListed = workspace.isEdited));
}

function open(workspace: Workspace, key = newDraftKey()): void {
  if (!isSaved && !confirm("The browser could not keep your draft. Leave it all the same?")) return;
  draftKey = key;
  isSaved = true;
  workbench.open(workspace);
  save();
  header.listDrafts(isDraftListed);
}

async function openFiles(chosen: readonly File[]): Promise<void> {
  try {
    const files = await Promise.all(chosen.map(readFile));
    const workspace = workspaceOf(files);
    if (workspace && !workbench.supplyIncludes(files)) open({ ...workspace, panes: workbench.workspace.panes });
  } catch (error) {
    notify(`Nothing was opened: ${reasonOf(error)}.`);
  }
}

async function openLink(hash: string): Promise<void> {
  if (!isLink(hash)) return;
  try {
    open(await readLink(hash));
    history.replaceState(null, "", hash);
  } catch (error) {
    notify(`The link was not opened: ${reasonOf(error)}.`);
  }
}

async function share(): Promise<void> {
  try {
    const link = await linkTo(workbench.workspace);
    history.replaceState(null, "", link);
    await copy(link, "the link");
  } catch (error) {
    notify(`There can be no link: ${reasonOf(error)}.`);
  }
}

// In the capturing phase, so that the editor does not paste the file.
function takeDroppedFiles(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") void openFiles([...event.dataTransfer.files]);
}

async function startCompiler(): Promise<void> {
  try {
    await workbench.start(new BackgroundCompiler(await fetchModule(new URL("module/sheen.wasm", document.baseURI))));
  } catch (error) {
    workbench.status.fail(`The compiler did not load: ${reasonOf(error)}`);
  }
}

document.body.replaceChildren(header.element, workbench.element, workbench.status.element, noticeBoard);
for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, takeDroppedFiles, true);
addEventListener("hashchange", () => void openLink(location.hash));
// Another tab has gone on with this draft, so edits here make a new one.
addEventListener("storage", ({ key }) => {
  if (key !== draftKey) return;
  draftKey = newDraftKey();
  isDraftListed = false;
});
addEventListener("beforeunload", (event) => {
  if (!isSaved) event.preventDefault();
});

const { hash } = location;
const latest = latestDraft();
open(latest?.workspace ?? example(FIRST_EXAMPLE), latest?.workspace.isEdited ? latest.key : undefined);
void openLink(hash);
void startCompiler();
