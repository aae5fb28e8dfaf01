// Usage: typescript.mts ROOT. Prints a TypeScript project's corpus.Truth, as the compiler sees it.
import { createRequire } from "node:module";
import { relative, resolve } from "node:path";
import type TS from "typescript";

const ts = createRequire(`${import.meta.dirname}/../../../.tools/typescript/`)("typescript") as typeof TS;
const root = resolve(process.argv[2]);
const files = ts.sys.readDirectory(root, [".ts"]);
const { name: packageName } = JSON.parse(ts.sys.readFile(`${root}/package.json`) ?? "") as { name: string };
const program = ts.createProgram(files, {
	strict: true,
	target: ts.ScriptTarget.ESNext,
	module: ts.ModuleKind.Preserve,
	types: [],
	// A package's tests import it by its name.
	paths: { [packageName]: [`${root}/src`], [`${packageName}/*`]: [`${root}/src/*`] },
});
const checker = program.getTypeChecker();

const definitions = new Map<string, { id: string; lines: number[]; through: string[] }>();
const calls: { path: string; line: number; start: number; name: string; targets: string[] }[] = [];
const methods: { name: string; owner: TS.Type; through: string[] }[] = [];
const interfaceCalls: { name: string; receiver: TS.Type }[] = [];

const pathOf = (node: TS.Node): string => relative(root, node.getSourceFile().fileName);
const lineOf = (node: TS.Node): number => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;

function isDefinition(node: TS.Node): node is TS.NamedDeclaration & { name: TS.Node } {
	if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) return !!node.name && !!node.body;
	if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node)) {
		return !!node.initializer && (ts.isArrowFunction(node.initializer) || ts.isFunctionExpression(node.initializer));
	}
	return ts.isClassDeclaration(node) && !!node.name;
}

function idOf(node: TS.Declaration): string {
	const name = ts.getNameOfDeclaration(node)?.getText() ?? "";
	if (ts.isParameter(node) || ts.isTypeElement(node)) return `${pathOf(node)}:${name}@${node.pos}`;
	const owner = ts.isClassLike(node.parent) ? node.parent.name : undefined;
	return `${pathOf(node)}:${owner ? `${owner.text}.` : ""}${name}`;
}

// Lists the members of that name in all that a class or interface extends or implements.
function inherited(owner: TS.Node, name: string): string[] {
	if (!ts.isClassLike(owner) && !ts.isInterfaceDeclaration(owner)) return [];
	const bases = (owner.heritageClauses ?? []).flatMap((clause) => clause.types.map((base) => checker.getTypeAtLocation(base)));
	return bases.flatMap((base) => [...members(base, name), ...(base.symbol?.declarations ?? []).flatMap((d) => inherited(d, name))]);
}

function members(type: TS.Type | undefined, name: string): string[] {
	const choices = type?.isUnion() ? type.types : [type];
	return choices.flatMap((choice) => choice?.getProperty(name)?.declarations ?? []).map(idOf);
}

function targets(name: TS.Node): string[] {
	let symbol = checker.getSymbolAtLocation(name);
	if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
	const declarations = symbol?.declarations ?? [];
	const defined = declarations.filter(isDefinition);
	if (defined.length > 0) return [...new Set(defined.map(idOf))];
	// A variable may hold any function, that of its own name above all.
	const holdsAny = (d: TS.Declaration): boolean =>
		!d.getSourceFile().isDeclarationFile &&
		(ts.isVariableDeclaration(d) || ts.isBindingElement(d) || ts.isPropertyDeclaration(d) || ts.isObjectLiteralElement(d) && ts.isObjectLiteralExpression(d.parent));
	return declarations.some(holdsAny) ? [] : [...new Set(declarations.map(idOf))];
}

function calleeOf(node: TS.Node): TS.Node | undefined {
	if (ts.isTaggedTemplateExpression(node)) return node.tag;
	if (!ts.isCallExpression(node) && !ts.isNewExpression(node) && !ts.isDecorator(node)) return undefined;
	return ts.isNonNullExpression(node.expression) ? node.expression.expression : node.expression;
}

function visit(node: TS.Node): void {
	if (isDefinition(node) && ts.isMemberName(node.name)) {
		const id = idOf(node);
		const definition = definitions.get(id) ?? { id, lines: [], through: [] };
		definition.lines.push(lineOf(node.name));
		definition.through.push(...inherited(node.parent, node.name.text));
		if (ts.isObjectLiteralExpression(node.parent)) definition.through.push(...members(checker.getContextualType(node.parent), node.name.text));
		if (ts.isClassDeclaration(node.parent)) methods.push({ name: node.name.text, owner: checker.getTypeAtLocation(node.parent), through: definition.through });
		definitions.set(id, definition);
	}
	const callee = calleeOf(node);
	const name = callee && ts.isPropertyAccessExpression(callee) ? callee.name : callee;
	if (name && ts.isMemberName(name)) {
		calls.push({ path: pathOf(node), line: lineOf(name), start: lineOf(node), name: name.text, targets: targets(name) });
	}
	if (callee && ts.isPropertyAccessExpression(callee) && checker.getSymbolAtLocation(callee.name)?.declarations?.every(ts.isTypeElement)) {
		interfaceCalls.push({ name: callee.name.text, receiver: checker.getTypeAtLocation(callee.expression).getNonNullableType() });
	}
	ts.forEachChild(node, visit);
}

for (const file of program.getSourceFiles()) {
	if (files.includes(file.fileName)) visit(file);
}
// A class implements any interface that it fits, whether or not it says so.
for (const { name, owner, through } of methods) {
	const receivers = new Set(interfaceCalls.filter((call) => call.name === name).map((call) => call.receiver));
	for (const receiver of receivers) {
		if (checker.isTypeAssignableTo(owner, receiver)) through.push(...members(receiver, name));
	}
}
console.log(JSON.stringify({ definitions: [...definitions.values()], calls }));
