// Usage: codegraph.mts LIBRARY QUESTIONS. Prints, for each question, the callers in codegraph's index of the working
// directory. Its command line gives the calling functions, so the lines of the calls have to come from its library.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

interface Graph {
	getNode(id: string): { filePath: string; startLine: number };
	getNodesInFile(path: string): { id: string; name: string; startLine: number; endLine: number }[];
	getIncomingEdges(id: string): { source: string; kind: string; line?: number }[];
}

const library = createRequire(import.meta.url)(process.argv[2]) as { CodeGraph: { openSync(root: string): Graph } };
const graph = library.CodeGraph.openSync(process.cwd());
const questions = JSON.parse(readFileSync(process.argv[3], "utf8")) as { path: string; name: string; lines: number[] }[];

const answers = questions.map(({ path, name, lines }) =>
	graph
		.getNodesInFile(path)
		.filter((node) => node.name === name && lines.some((line) => node.startLine <= line && line <= node.endLine))
		.flatMap((node) => graph.getIncomingEdges(node.id))
		.filter((edge) => ["calls", "instantiates", "decorates"].includes(edge.kind))
		.map((edge) => {
			const caller = graph.getNode(edge.source);
			return { path: caller.filePath, line: edge.line ?? caller.startLine };
		}),
);
console.log(JSON.stringify(answers));
