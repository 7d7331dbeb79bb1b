// Repository paths are relative to its root, use "/", and name the root itself as "".

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const inFolder = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** Whether `path` is `folder` or lies below it. */
export const isWithin = (folder: string, path: string): boolean =>
  folder === "" || path === folder || path.startsWith(`${folder}/`);

/** The folders that hold `path`, nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder === "" ? [""] : [folder, ...foldersAbove(folder)];
}

/** For each folder that holds any of the paths, the names directly inside it. */
export function childrenIn(paths: Iterable<string>): Map<string, Set<string>> {
  const folders = new Map<string, Set<string>>();
  function add(path: string): void {
    const folder = folderOf(path);
    if (!folders.has(folder)) {
      folders.set(folder, new Set());
      if (folder) add(folder);
    }
    folders.get(folder)?.add(nameOf(path));
  }
  for (const path of paths) add(path);
  return folders;
}

/** For sorting. */
export const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : +(a.path > b.path));
