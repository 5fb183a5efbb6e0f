// Run from the project's root, as ESLint looks at nothing above the folder that it runs in.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["src/**/capture.js"], languageOptions: { globals: globals.audioWorklet } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
