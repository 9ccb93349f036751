import { EditorView } from "@codemirror/view";

const underline = (colour: string, style: string) => ({
  backgroundImage: "none",
  paddingBottom: "0",
  textDecoration: `underline ${style} var(${colour}) 1px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const dot = (colour: string, radius: string) => ({
  content: "normal",
  background: `var(${colour})`,
  borderRadius: radius,
});

const control = {
  background: "var(--kp-surface)",
  border: "1px solid var(--kp-control-line)",
  borderRadius: "5px",
  color: "var(--kp-text)",
  font: "12px var(--kp-sans)",
  padding: "3px 8px",
};

/** Every colour is a custom property of theme.css, which reaches into the editor's shadow root. */
export function theme() {
  return EditorView.theme({
    "&": { height: "100%", maxHeight: "inherit", color: "var(--kp-text)", background: "var(--kp-surface)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": {
      font: "12.5px/20px var(--kp-mono)",
      fontVariantLigatures: "none",
      scrollbarWidth: "thin",
    },
    ".cm-content": { padding: "10px 0", caretColor: "var(--kp-accent)" },
    ".cm-line": {
      padding: "0 12px 0 calc(4px + var(--hang, 2ch))",
      textIndent: "calc(-1 * var(--hang, 2ch))",
    },
    ".cm-placeholder": { textIndent: "0", color: "var(--kp-muted)" },
    ".cm-specialChar": { color: "var(--kp-error)" },
    ".cm-content ::selection": { background: "var(--kp-selection)" },
    ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
    "&.cm-focused .cm-activeLineGutter": { color: "var(--kp-text)" },
    "&.cm-focused .cm-activeLine": { background: "color-mix(in srgb, var(--kp-accent) 5%, transparent)" },

    ".cm-gutters": { background: "var(--kp-surface)", border: "none", color: "var(--kp-muted)" },
    ".cm-lineNumbers .cm-gutterElement": { minWidth: "34px", padding: "0 2px 0 8px", fontSize: "12px" },
    ".cm-gutter-lint": { width: "14px" },
    ".cm-gutter-lint .cm-gutterElement": { padding: "7px 4px 0" },
    ".cm-lint-marker": { width: "6px", height: "6px" },
    ".cm-lint-marker-error": dot("--kp-error", "1px"),
    ".cm-lint-marker-warning": dot("--kp-warning", "50%"),
    ".cm-lint-marker-info": dot("--kp-info", "50%"),
    ".cm-lint-marker-hint": dot("--kp-control-line", "50%"),

    ".cm-lintRange-error": underline("--kp-error", "wavy"),
    ".cm-lintRange-warning": underline("--kp-warning", "wavy"),
    ".cm-lintRange-info": underline("--kp-info", "dotted"),
    ".cm-lintRange-hint": underline("--kp-muted", "dashed"),
    ".cm-tooltip": {
      background: "var(--kp-surface)",
      border: "1px solid var(--kp-line)",
      borderRadius: "8px",
      boxShadow: "var(--kp-shadow)",
      font: "12.5px/1.5 var(--kp-sans)",
      maxWidth: "min(420px, 90vw)",
      overflow: "hidden auto",
    },
    ".cm-diagnostic": {
      border: "none",
      margin: "0",
      padding: "8px 12px",
      whiteSpace: "normal",
      overflowWrap: "anywhere",
    },
    ".cm-diagnostic + .cm-diagnostic": { borderTop: "1px solid var(--kp-line)" },
    ".cm-diagnostic strong": { display: "block", fontSize: "12px", fontWeight: "600" },
    ".cm-diagnostic-error strong": { color: "var(--kp-error)" },
    ".cm-diagnostic-warning strong": { color: "var(--kp-warning)" },
    ".cm-diagnostic-info strong": { color: "var(--kp-info)" },
    ".cm-diagnostic code": {
      font: "12px var(--kp-mono)",
      background: "var(--kp-wash)",
      padding: "1px 3px",
    },
    ".cm-diagnosticAction": { ...control, margin: "6px 0 2px", cursor: "pointer" },

    ".cm-panels": { background: "var(--kp-page)", color: "var(--kp-text)", borderColor: "var(--kp-line)" },
    ".cm-panel.cm-search": { font: "12px var(--kp-sans)" },
    ".cm-panel.cm-search [name=close]": { color: "var(--kp-muted)" },
    ".cm-textfield, .cm-button, .cm-button:active": control,
    ".cm-searchMatch": { background: "var(--kp-warning-wash)", outline: "1px solid var(--kp-warning)" },

    // A tab takes no underline, and in YAML's indentation it is the fault.
    ".kp-indent-tab": { background: "var(--kp-wash)", color: "var(--kp-muted)" },
    ".kp-indent-tab::before": { content: '"→"', position: "absolute", textIndent: "0" },
    ".cm-lintRange-error .kp-indent-tab, .kp-indent-tab:has(.cm-lintRange-error)": {
      background: "var(--kp-error-wash)",
      color: "var(--kp-error)",
    },
    ".kp-prompt": { color: "var(--kp-muted)", fontWeight: "600" },
    ".kp-comment": { color: "var(--kp-muted)" },
    ".kp-keyword, .kp-key": { color: "var(--kp-blue)" },
    ".kp-string": { color: "var(--kp-teal)" },
    ".kp-address, .kp-literal": { color: "var(--kp-violet)" },
  });
}
