import js from "@eslint/js";

const asText = "Users' text stays text: build nodes with js/ui/dom.js.";

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's names, and checks this better
      eqeqeq: "error",
      "max-len": ["error", 100],
      "no-console": "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: asText },
        { property: "outerHTML", message: asText },
        { property: "insertAdjacentHTML", message: asText },
      ],
    },
  },
  { files: ["client/starters/*.js"], rules: { "no-console": "off" } },
];
