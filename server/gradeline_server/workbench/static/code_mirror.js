// The code area, on CodeMirror. `plain_area.js` has the same methods.

import { nonce } from "../terminals/libraries.js";

export function codeMirrorArea(cm, parent, onChange) {
  const states = new Map();
  const access = new cm.Compartment();
  let current, isLocked = false;
  // Someone who is only tabbing through the page passes without changing the file.
  let tabLeaves = true;

  function tab(view) {
    if (tabLeaves || isLocked) return false;
    if (view.state.selection.ranges.some((range) => !range.empty)) return cm.indentMore(view);
    view.dispatch(view.state.replaceSelection(view.state.facet(cm.indentUnit)), { userEvent: "input" });
    return true;
  }

  /** Chromium would carry the selection's colours over in inline styles, which the policy refuses. */
  function typeOverSelection({ inputType, data, isComposing }, view) {
    const { from, to } = view.state.selection.main;
    if (inputType !== "insertText" || from === to || !data || isComposing || isLocked) return false;
    const plainly = () => view.state.update(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    if (!view.state.facet(cm.EditorView.inputHandler).some((handle) => handle(view, from, to, data, plainly))) view.dispatch(plainly());
    return true;
  }

  function newState(path, doc) {
    const language = cm.languages[path.split(".").pop().toLowerCase()];
    const unit = /^\t/m.test(doc) || /makefile$/i.test(path) ? "\t" : /^ {2}[^\s*]/m.test(doc) ? "  " : "    ";
    const tabKey = { key: "Tab", run: tab, shift: (view) => !tabLeaves && cm.indentLess(view) };
    const extensions = [
      cm.EditorView.cspNonce.of(nonce),
      cm.EditorView.contentAttributes.of({ "aria-label": `Code of ${path}`, "aria-describedby": "keys", tabindex: "0" }),
      cm.EditorView.updateListener.of((update) => update.docChanged && onChange(current, update.state.doc.toString())),
      cm.EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      cm.EditorView.lineWrapping,
      cm.keymap.of([tabKey, ...cm.closeBracketsKeymap, ...cm.defaultKeymap, ...cm.searchKeymap, ...cm.historyKeymap]),
      cm.indentUnit.of(unit),
      cm.syntaxHighlighting(cm.classHighlighter),
      access.of([]),
      ...[cm.lintGutter, cm.lineNumbers, cm.highlightActiveLineGutter, cm.history].map((make) => make()),
      ...[cm.indentOnInput, cm.bracketMatching, cm.closeBrackets].map((make) => make()),
      typeof language === "function" ? language() : [],
    ];
    return cm.EditorState.create({ doc, extensions });
  }

  const view = new cm.EditorView({ parent, state: newState("", "") });
  const applyLock = () => view.dispatch({ effects: access.reconfigure(cm.EditorState.readOnly.of(isLocked)) });
  view.contentDOM.addEventListener("keydown", ({ key }) => ["Tab", "Shift"].includes(key) || (tabLeaves = key === "Escape"), true);
  view.contentDOM.addEventListener("blur", () => (tabLeaves = true));
  view.contentDOM.addEventListener("pointerdown", () => (tabLeaves = false));

  /** Each file keeps its own undo history, selection and marks. */
  const stateOf = (path, text) => {
    const known = path === current ? view.state : states.get(path);
    return known?.doc.toString() === text ? known : newState(path, text);
  };

  function range({ doc }, { line, column }) {
    const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    const start = from + text.length - text.trimStart().length;
    return { from: start, to, at: column ? Math.min(from + column - 1, to) : start };
  }

  return {
    show(path, text) {
      const state = stateOf(path, text);
      states.set(current, view.state);
      current = path;
      view.setState(state);
      applyLock();
    },
    mark(path, text, problems) {
      const state = stateOf(path, text);
      const marks = problems.map((problem) => ({ ...range(state, problem), severity: problem.severity.replace("note", "info"), message: problem.message }));
      if (state === view.state) view.dispatch(cm.setDiagnostics(state, marks));
      else states.set(path, state.update(cm.setDiagnostics(state, marks)).state);
    },
    goTo(problem) {
      view.dispatch({ selection: { anchor: range(view.state, problem).at }, scrollIntoView: true });
      view.focus();
    },
    lock(locked) {
      isLocked = locked;
      applyLock();
    },
    focus: () => view.focus(),
  };
}
