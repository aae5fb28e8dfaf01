// agent-hud's extension for pi. It forwards events and applies what it is told: state and decisions are the binary's.

import { delimiter, dirname } from "node:path";
import type { ExtensionAPI, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { BINARY, type Line, Link } from "./link.ts";

/** The longest waits, in ms: once for the binary to start, and for what the person or the model asked of it. */
const START = 1500;
const COMMAND = 30_000;
const TOOL = 600_000;

const NO_ANSWER = "agent-hud did not answer. `agent-hud doctor` says why.";

/** What the binary wants registered. */
interface Setup {
	server?: Parameters<ExtensionAPI["registerMcpServer"]>[1];
	tools?: { name: string; description: string; inputSchema: ToolDefinition["parameters"] }[];
}

/** What holds in one session until the binary says otherwise. */
interface Standing {
	card?: string;
	note?: string;
	notice?: string;
	status?: string;
	skills?: string;
}

interface Answer {
	text: string;
	failed?: boolean;
	question?: string;
}

/** All that outlives a session, and on /reload this module too. */
interface Shared {
	link: Link;
	wired: WeakSet<ExtensionAPI>;
	/** Of an installed copy and one given with -e, the first that was loaded. */
	owner: string;
}

export default async function agentHud(pi: ExtensionAPI): Promise<void> {
	try {
		const shared = ((globalThis as Record<symbol, Shared | undefined>)[Symbol.for("agent-hud")] ??= share());
		if (shared.owner !== import.meta.url || shared.wired.has(pi)) return;
		shared.wired.add(pi);
		await new Binding(pi, shared.link).wire();
	} catch {
		// A factory that throws ends pi.
	}
}

function share(): Shared {
	const link = new Link();
	process.once("exit", () => link.close());
	process.env.PATH = `${process.env.PATH ?? ""}${delimiter}${dirname(BINARY)}`; // The card sends pi's shell there.
	return { link, wired: new WeakSet(), owner: import.meta.url };
}

/** One API object, which pi replaces with each session. */
class Binding {
	private start: Line = {};
	private standing: Standing = {};
	private setup: Setup = {};
	private readonly failures: Line[] = [];

	constructor(
		private readonly pi: ExtensionAPI,
		private readonly link: Link,
	) {}

	async wire(): Promise<void> {
		this.forward();
		this.on("session_start", (event, ctx) => this.begin(event.reason, ctx));
		this.on("session_shutdown", (event) => {
			this.send({ type: event.type, reason: event.reason });
			this.link.listeners.delete(this.start.session as string);
		});
		this.on("resources_discover", () => ({ skillPaths: this.standing.skills ? [this.standing.skills] : [] }));
		this.guide();
		this.guarded("/cgc", () =>
			this.pi.registerCommand("cgc", {
				description: "Check or refresh the code graph: status, index, sync, rebuild --yes, report --yes, doctor",
				handler: async (args, ctx) => {
					const answer = await this.ask<Answer>({ type: "command", args }, COMMAND);
					this.guarded("/cgc", () => ctx.ui.notify(answer?.text ?? NO_ANSWER, "info"));
				},
			}),
		);

		this.link.open();
		this.setup = (await this.link.ask<Setup>({ type: "hello", cwd: process.cwd() }, START)) ?? {};
		const { server } = this.setup;
		if (server && this.hasMcp) {
			this.guarded("MCP server", () => this.pi.registerMcpServer("cgc", server));
		} else {
			this.setup.server = undefined;
		}
	}

	private guide(): void {
		/** The requests so far of a run that another extension started, which has no before_agent_start. */
		let unprompted: number | undefined = 0;
		this.on("before_agent_start", (event) => {
			unprompted = undefined;
			if (this.link.open()) this.send({ ...this.start, reason: "reload" });
			const { card, note } = this.standing;
			// pi forgets the card after each prompt. A section is lost if an earlier extension replaced the prompt.
			const sections = event.systemPromptOptions.sections as Record<string, string> | undefined;
			if (card && sections) sections.cgc_routing = card;
			const systemPrompt = card && !event.systemPrompt.includes(card) ? `${event.systemPrompt}\n\n${card}` : undefined;
			this.standing.note = undefined;
			this.send({ type: event.type, card: Boolean(card), note });
			return { systemPrompt, message: note ? { customType: "agent-hud", content: note, display: false } : undefined };
		});
		this.on("agent_settled", () => void (unprompted = 0));
		this.on("context", ({ messages }, ctx) => {
			const { card } = this.standing;
			if (!card || unprompted === undefined) return undefined;
			// After such a run's first request pi 0.85 drops what was added to the prompt, and still reports it.
			const dropped = unprompted++ > 0 && !this.hasMcp;
			if (!dropped && ctx.getSystemPrompt().includes(card)) return undefined;
			return { messages: [{ role: "user", content: card, timestamp: 0 }, ...messages] };
		});
	}

	private get hasMcp(): boolean {
		return "registerMcpServer" in this.pi;
	}

	private forward(): void {
		this.on("agent_start", ({ type }) => {
			const tools = this.pi.getAllTools().map((tool) => tool.name);
			this.send({ type, tools: tools.filter((name) => name.startsWith("mcp__")) });
		});
		this.on("agent_settled", ({ type }) => this.send({ type }));
		this.on("message_end", ({ type, message }) => {
			if (message.role === "user") {
				this.send({ type, message: { role: message.role, content: textOf(message.content).slice(0, 4096) } });
			} else if (message.role === "assistant") {
				const { role, model, usage, stopReason } = message;
				this.send({ type, message: { role, model, usage, stopReason } });
			}
		});
		this.on("tool_execution_start", ({ type, toolCallId, toolName, args }) => {
			const { command, path, pattern, query, target, content } = (args ?? {}) as Line;
			this.send({ type, call: { id: toolCallId, name: toolName, arguments: { command, path, pattern, query, target, content } } });
		});
		this.on("tool_execution_end", ({ type, toolCallId, toolName, isError, result }) => {
			const { content, details } = (result ?? {}) as { content?: Content; details?: Line };
			const message = { toolCallId, toolName, isError, content: textOf(content ?? "").slice(-80), details: { patch: details?.patch } };
			this.send({ type, message });
		});
		this.on("ui_prompt_start", ({ type, title }) => this.send({ type, title }));
		this.on("ui_prompt_end", ({ type }, ctx) => this.send({ type, idle: ctx.isIdle() }));
		this.on("session_compact", ({ type, compactionEntry }) => this.send({ type, usage: compactionEntry.usage }));
		this.on("session_tree", ({ type }) => this.send({ type }));
		this.on("model_select", ({ type, model }) => this.send({ type, model: model.id, window: model.contextWindow }));
	}

	private async begin(reason: string, ctx: ExtensionContext): Promise<void> {
		const session = ctx.sessionManager.getSessionId();
		if (session === this.start.session) return; // pi 0.85 says it twice over RPC.
		this.start = {
			type: "session_start",
			session,
			reason,
			file: ctx.sessionManager.getSessionFile(),
			cwd: ctx.cwd,
			mode: ctx.mode,
			model: ctx.model?.id,
			window: ctx.model?.contextWindow,
			wired: Boolean(this.setup.server),
		};
		this.link.listeners.set(session, (standing: Standing) => {
			this.standing = standing;
			ctx.ui.setStatus("agent-hud", standing.status);
			if (standing.notice) ctx.ui.notify(standing.notice, "info");
		});
		// Two extensions with one tool's name would stop pi from starting, so these wait until all have loaded.
		for (const tool of this.setup.tools ?? []) this.guarded(tool.name, () => this.offer(tool));
		// The first prompt may follow at once, and has to hold the card.
		await this.ask(this.start, START);
		for (const failure of this.failures.splice(0)) this.send(failure);
	}

	private offer({ name, description, inputSchema }: NonNullable<Setup["tools"]>[number]): void {
		if (this.pi.getAllTools().some((tool) => tool.name === name)) return;
		this.pi.registerTool({
			name,
			label: name,
			description,
			parameters: inputSchema,
			execute: async (_id, args, signal, _update, ctx) => {
				const call = { type: "call", call: { name, arguments: args }, canAsk: ctx.hasUI };
				let answer = await this.ask<Answer>(call, TOOL, signal);
				if (answer?.question && (await ctx.ui.confirm("agent-hud", answer.question))) {
					answer = await this.ask<Answer>({ ...call, agreed: answer.question }, TOOL, signal);
				}
				if (!answer || answer.failed) throw new Error(answer?.text ?? NO_ANSWER);
				return { content: [{ type: "text", text: answer.text }], details: undefined };
			},
		});
	}

	/** pi.on, for a handler that can fail neither to register nor to run. */
	private readonly on = ((event: "agent_start", handler: (...args: unknown[]) => unknown): void => {
		this.guarded(event, () =>
			this.pi.on(event, async (...args) => {
				try {
					return (await handler(...args)) as undefined;
				} catch (error) {
					this.record(event, error);
				}
			}),
		);
	}) as ExtensionAPI["on"];

	private guarded(surface: string, work: () => unknown): void {
		try {
			work();
		} catch (error) {
			this.record(surface, error);
		}
	}

	private record(surface: string, error: unknown): void {
		const failure = { type: "failure", surface, error: String(error) };
		if (this.start.session) this.send(failure);
		else this.failures.push(failure);
	}

	private send(line: Line): void {
		this.link.send({ ...line, session: this.start.session });
	}

	private ask<Reply>(line: Line, limit: number, signal?: AbortSignal): Promise<Reply | undefined> {
		return this.link.ask({ ...line, session: this.start.session }, limit, signal);
	}
}

type Content = string | { type: string; text?: string }[];

function textOf(content: Content): string {
	return typeof content === "string" ? content : content.map((block) => block.text ?? "").join("");
}
