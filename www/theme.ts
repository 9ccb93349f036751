/** The system's theme, unless the user has switched. That choice is all that outlasts the tab. */

const STORAGE_KEY = "kubeplumb theme";

const { dataset } = document.documentElement;

export function restoreTheme(): void {
  withStorage((storage) => {
    dataset.theme = storage.getItem(STORAGE_KEY) ?? "";
  });
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  const theme = dataset.theme === opposite ? "" : opposite;
  dataset.theme = theme;
  withStorage((storage) => storage.setItem(STORAGE_KEY, theme));
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // Where storage is forbidden, the choice lasts as long as the page.
  }
}
