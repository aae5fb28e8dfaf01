import { createRequire } from "node:module";

// `make lint` installs the linter into .tools, like every other tool.
const tool = createRequire(`${import.meta.dirname}/.tools/typescript/`);
const typescript = tool("typescript-eslint");

export default [
	{ ignores: [".tools"] },
	...typescript.configs.recommended,
	...typescript.configs.recommendedTypeCheckedOnly.map((config) => ({ ...config, files: ["host/**/*.ts"] })),
	{
		files: ["host/**/*.ts"],
		languageOptions: { parserOptions: { project: "./tsconfig.json" } },
		rules: { "@typescript-eslint/explicit-function-return-type": "error" },
	},
];
