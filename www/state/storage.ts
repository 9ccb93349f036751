/** Workspaces in the browser tab's own storage, which a reload keeps. */

import { FORMAT_VERSION, isRecord, parseWorkspace, READABLE_VERSIONS, type Workspace } from "./workspace.ts";

const STORAGE_KEY = "kubeplumb";

/** Whether the browser had room. */
export function store(workspaces: Workspace[]): boolean {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ version: FORMAT_VERSION, workspaces }));
    return true;
  } catch {
    return false;
  }
}

export function restore(): Workspace[] {
  try {
    const saved: unknown = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
    if (!isRecord(saved) || !READABLE_VERSIONS.includes(saved.version) || !Array.isArray(saved.workspaces))
      return [];
    return saved.workspaces.flatMap((data) => parseWorkspace(data) ?? []);
  } catch {
    return [];
  }
}
