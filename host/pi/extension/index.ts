// agent-hud's extension for pi. It forwards events and applies guidance. All state and decisions are in the Go program.

import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, resolve } from "node:path";
import type { ExtensionAPI, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { BINARY, type Line, Link } from "../../link.ts";

/** Timeouts in ms: for the hook program to start, for /cgc, and for a tool call. */
const START_TIMEOUT = 1500;
const COMMAND_TIMEOUT = 30_000;
const TOOL_TIMEOUT = 600_000;

/** The largest file, in bytes, that is read before `write` replaces it. */
const REPLACED_LIMIT = 1 << 20;

/** How many characters of a prompt are forwarded. */
const PROMPT_LIMIT = 4096;

const NO_ANSWER = "agent-hud did not answer. `agent-hud doctor` says why.";

/** The MCP server and tools that the hook program asks us to register. */
interface Setup {
	server?: Parameters<ExtensionAPI["registerMcpServer"]>[1];
	tools?: { name: string; description: string; inputSchema: ToolDefinition["parameters"] }[];
}

/** A session's guidance. It holds until the hook program pushes the next. */
interface Guidance {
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

/** State kept on globalThis, so that it survives new sessions and /reload. */
interface Shared {
	link: Link;
	registered: WeakSet<ExtensionAPI>;
	/** The URL of the copy that loaded first. An installed copy and one given with -e may both be present. */
	owner: string;
}

export default async function agentHud(pi: ExtensionAPI): Promise<void> {
	try {
		const shared = ((globalThis as Record<symbol, Shared | undefined>)[Symbol.for("agent-hud")] ??= createShared());
		if (shared.owner !== import.meta.url || shared.registered.has(pi)) return;
		shared.registered.add(pi);
		await new SessionBinding(pi, shared.link).register();
	} catch {
		// A factory that throws ends pi.
	}
}

function createShared(): Shared {
	const link = new Link("pi");
	process.once("exit", () => link.close());
	process.env.PATH = `${process.env.PATH ?? ""}${delimiter}${dirname(BINARY)}`; // The card tells the model to run agent-hud.
	return { link, registered: new WeakSet(), owner: import.meta.url };
}

/** Handlers for one ExtensionAPI object. pi makes a new one for each session. */
class SessionBinding {
	private startLine: Line = {};
	private guidance: Guidance = {};
	private setup: Setup = {};
	private readonly failures: Line[] = [];

	constructor(
		private readonly pi: ExtensionAPI,
		private readonly link: Link,
	) {}

	async register(): Promise<void> {
		this.forwardEvents();
		this.on("session_start", (event, ctx) => this.startSession(event.reason, ctx));
		this.on("session_shutdown", (event) => {
			this.send({ type: event.type, reason: event.reason });
			this.link.listeners.delete(this.startLine.session as string);
		});
		this.on("resources_discover", () => ({ skillPaths: this.guidance.skills ? [this.guidance.skills] : [] }));
		this.injectGuidance();
		this.guarded("/cgc", () =>
			this.pi.registerCommand("cgc", {
				description: "Check or refresh the code graph: status, index, sync, rebuild --yes, report --yes, doctor",
				handler: async (args, ctx) => {
					const answer = await this.request<Answer>({ type: "command", args }, COMMAND_TIMEOUT);
					this.guarded("/cgc", () => ctx.ui.notify(answer?.text ?? NO_ANSWER, "info"));
				},
			}),
		);

		this.link.open();
		this.setup = (await this.link.request<Setup>({ type: "hello", cwd: process.cwd() }, START_TIMEOUT)) ?? {};
		const { server } = this.setup;
		if (server && this.hasMcp) {
			this.guarded("MCP server", () => this.pi.registerMcpServer("cgc", server));
		} else {
			this.setup.server = undefined;
		}
	}

	private injectGuidance(): void {
		/** Counts the model requests of a run that another extension started, which skips before_agent_start. Undefined in other runs. */
		let unpromptedRequests: number | undefined = 0;
		this.on("before_agent_start", (event) => {
			unpromptedRequests = undefined;
			if (this.link.open()) this.send({ ...this.startLine, reason: "reload", level: undefined });
			const { card, note } = this.guidance;
			// pi forgets the card after each prompt. A section is lost if an earlier extension replaced the prompt.
			const sections = event.systemPromptOptions.sections as Record<string, string> | undefined;
			if (card && sections) sections.cgc_routing = card;
			const systemPrompt = card && !event.systemPrompt.includes(card) ? `${event.systemPrompt}\n\n${card}` : undefined;
			this.guidance.note = undefined;
			this.send({ type: event.type, card: Boolean(card), note });
			return { systemPrompt, message: note ? { customType: "agent-hud", content: note, display: false } : undefined };
		});
		this.on("agent_settled", () => void (unpromptedRequests = 0));
		this.on("context", ({ messages }, ctx) => {
			const { card } = this.guidance;
			if (!card || unpromptedRequests === undefined) return undefined;
			// After such a run's first request pi 0.85 drops what was added to the prompt, and still reports it.
			const dropped = unpromptedRequests++ > 0 && !this.hasMcp;
			if (!dropped && ctx.getSystemPrompt().includes(card)) return undefined;
			return { messages: [{ role: "user", content: card, timestamp: 0 }, ...messages] };
		});
	}

	private get hasMcp(): boolean {
		return "registerMcpServer" in this.pi;
	}

	private forwardEvents(): void {
		this.on("agent_start", ({ type }) => {
			const tools = this.pi.getAllTools().map((tool) => tool.name);
			this.send({ type, tools: tools.filter((name) => name.startsWith("mcp__")) });
		});
		this.on("agent_settled", ({ type, aborted }) => this.send({ type, aborted }));
		this.on("input", ({ source, text }) => {
			if (source === "extension") this.send({ type: "injected_input", text: text.slice(0, PROMPT_LIMIT) });
		});
		this.on("message_end", ({ type, message }) => {
			if (message.role === "user") {
				this.send({ type, message: { role: message.role, content: textOf(message.content).slice(0, PROMPT_LIMIT) } });
			} else if (message.role === "assistant") {
				const { role, model, usage, stopReason, errorMessage } = message;
				const content = stopReason === "toolUse" ? undefined : textOf(message.content);
				this.sendFrequent({ type, message: { role, model, usage, stopReason, errorMessage, content } });
			}
		});
		this.on("tool_execution_start", ({ type, toolCallId, toolName, args }, ctx) => {
			const { command, path, pattern, query, target, content } = (args ?? {}) as Line;
			const replaces = toolName === "write" ? currentText(ctx.cwd, String(path)) : undefined;
			this.sendFrequent({ type, call: { id: toolCallId, name: toolName, replaces, arguments: { command, path, pattern, query, target, content } } });
		});
		this.on("tool_execution_end", ({ type, toolCallId, toolName, isError, result, durationMs }) => {
			const { content, details } = (result ?? {}) as { content?: Content; details?: Line };
			const message = { toolCallId, toolName, isError, durationMs, content: textOf(content ?? "").slice(-80), details: { patch: details?.patch } };
			this.sendFrequent({ type, message });
		});
		this.on("ui_prompt_start", ({ type, title }) => this.send({ type, title }));
		this.on("ui_prompt_end", ({ type }, ctx) => this.send({ type, idle: ctx.isIdle() }));
		this.on("session_compact", ({ type, compactionEntry }) => this.send({ type, usage: compactionEntry.usage }));
		this.on("session_tree", ({ type }) => this.send({ type }));
		this.on("model_select", ({ type, model }) => this.send({ type, model: model.id, window: model.contextWindow }));
		// These are in the session's file too, but pi writes none until the first reply.
		this.on("thinking_level_select", ({ type, level }) => this.send({ type, level }));
		this.on("session_info_changed", ({ type, name }) => this.send({ type, name }));
	}

	private async startSession(reason: string, ctx: ExtensionContext): Promise<void> {
		const session = ctx.sessionManager.getSessionId();
		if (session === this.startLine.session) return; // pi 0.85 sends this event twice over RPC.
		this.startLine = {
			type: "session_start",
			session,
			reason,
			file: ctx.sessionManager.getSessionFile(),
			cwd: ctx.cwd,
			mode: ctx.mode,
			model: ctx.model?.id,
			window: ctx.model?.contextWindow,
			level: ctx.model?.reasoning ? this.pi.getThinkingLevel() : undefined,
			wired: Boolean(this.setup.server),
		};
		this.link.listeners.set(session, (guidance: Guidance) => {
			this.guidance = guidance;
			ctx.ui.setStatus("agent-hud", guidance.status);
			if (guidance.notice) ctx.ui.notify(guidance.notice, "info");
		});
		// Two extensions with one tool's name would stop pi from starting, so these wait until all have loaded.
		for (const tool of this.setup.tools ?? []) this.guarded(tool.name, () => this.registerTool(tool));
		// The first prompt may follow at once, and has to hold the card.
		await this.request(this.startLine, START_TIMEOUT);
		for (const failure of this.failures.splice(0)) this.send(failure);
	}

	private registerTool({ name, description, inputSchema }: NonNullable<Setup["tools"]>[number]): void {
		if (this.pi.getAllTools().some((tool) => tool.name === name)) return;
		this.pi.registerTool({
			name,
			label: name,
			description,
			parameters: inputSchema,
			execute: async (_id, args, signal, _update, ctx) => {
				const call = { type: "call", call: { name, arguments: args }, canAsk: ctx.hasUI };
				let answer = await this.request<Answer>(call, TOOL_TIMEOUT, signal);
				if (answer?.question && (await ctx.ui.confirm("agent-hud", answer.question))) {
					answer = await this.request<Answer>({ ...call, agreed: answer.question }, TOOL_TIMEOUT, signal);
				}
				if (!answer || answer.failed) throw new Error(answer?.text ?? NO_ANSWER);
				return { content: [{ type: "text", text: answer.text }], details: undefined };
			},
		});
	}

	/** Like pi.on, but a failure to register or to run the handler is reported instead of thrown. */
	private readonly on = ((event: "agent_start", handler: (...args: unknown[]) => unknown): void => {
		this.guarded(event, () =>
			this.pi.on(event, async (...args) => {
				try {
					return (await handler(...args)) as undefined;
				} catch (error) {
					this.reportFailure(event, error);
				}
			}),
		);
	}) as ExtensionAPI["on"];

	private guarded(feature: string, work: () => unknown): void {
		try {
			work();
		} catch (error) {
			this.reportFailure(feature, error);
		}
	}

	private reportFailure(feature: string, error: unknown): void {
		const failure = { type: "failure", surface: feature, error: String(error) };
		if (this.startLine.session) this.send(failure);
		else this.failures.push(failure);
	}

	private send(line: Line): void {
		this.link.send({ ...line, session: this.startLine.session });
	}

	private sendFrequent(line: Line): void {
		this.link.send({ ...line, session: this.startLine.session }, { frequent: true });
	}

	private request<Reply>(line: Line, timeout: number, signal?: AbortSignal): Promise<Reply | undefined> {
		return this.link.request({ ...line, session: this.startLine.session }, timeout, signal);
	}
}

/** What a file holds now. pi keeps no record of what `write` replaces, and a later read would race with it. */
function currentText(cwd: string, path: string): string | undefined {
	try {
		const file = resolve(cwd, path.replace(/^@/, "").replace(/^~(?=\/)/, homedir));
		const stat = statSync(file);
		return stat.isFile() && stat.size > 0 && stat.size <= REPLACED_LIMIT ? readFileSync(file, "utf8") : undefined;
	} catch {
		return undefined;
	}
}

type Content = string | { type: string; text?: string }[];

function textOf(content: Content): string {
	return typeof content === "string" ? content : content.map((block) => block.text ?? "").join("");
}
