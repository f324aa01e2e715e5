// The part of CodeMirror that highlight.js uses.
declare const CodeMirror: {
  runMode(text: string, mode: string, take: (text: string, style?: string | null) => void): void;
};
