// agent-hud's plugin for OpenCode. It forwards events and applies guidance. A throw here would lose
// a prompt or block a tool, and OpenCode awaits each hook, so none throws and none waits.

import { delimiter, dirname } from "node:path";
import { isMainThread } from "node:worker_threads";
import { BINARY, type Line, Link } from "../../link.ts";
import type { Client, Config, Event, Hooks, Message, Part, PluginInput } from "./api.ts";

/** How many characters of a prompt or an argument are forwarded. */
const TEXT_LIMIT = 4096;

/** Lists the variables that `agent-hud run` set for OpenCode's start alone. */
const START_ONLY = "AGENT_HUD_START_ONLY";

/** What the hook program pushes: under SETUP once it has started, and under a session's id when its guidance changes. */
interface Pushed {
	card?: string;
	note?: string;
	notice?: string;
	skills?: string;
	server?: { name: string; command: string[] };
}
const SETUP = "";

/** OpenCode calls every export as a plugin, once for each directory that it serves. */
export function AgentHud(input: PluginInput): Promise<Hooks> {
	return Promise.resolve(guarded(() => (claimProcess() ? new Plugin(input).hooks() : undefined)) ?? {});
}

/** An installed copy and that of `agent-hud run` may both be loaded. The first one works. */
function claimProcess(): boolean {
	const shared = globalThis as Record<symbol, string | undefined>;
	const owner = Symbol.for("agent-hud-opencode");
	if (!shared[owner]) {
		shared[owner] = import.meta.url;
		for (const name of [START_ONLY, ...(process.env[START_ONLY]?.split(" ") ?? [])]) delete process.env[name];
		process.env.PATH = `${process.env.PATH ?? ""}${delimiter}${dirname(BINARY)}`; // The card tells the model to run agent-hud.
	}
	return shared[owner] === import.meta.url;
}

function guarded<Result>(work: () => Result): Result | undefined {
	try {
		return work();
	} catch {
		return undefined;
	}
}

function harmless<Args extends unknown[]>(hook: (...args: Args) => void): (...args: Args) => Promise<void> {
	return (...args) => Promise.resolve(guarded(() => hook(...args)));
}

class Plugin {
	private readonly link = new Link("opencode");
	private readonly client: Client;
	private readonly directory: string;
	private config: Config = {};
	/** The card is the directory's, so a session has it from its first request, which may come before its own guidance. */
	private card: string | undefined;
	private readonly notes = new Map<string, string | undefined>();
	/** The sessions that have had a prompt here. A fork replays its history as events before its first. */
	private readonly prompted = new Set<string>();

	constructor({ client, directory }: PluginInput) {
		this.client = client;
		this.directory = directory;
		this.link.listeners.set(SETUP, (setup: Pushed) => this.setUp(setup));
	}

	hooks(): Hooks {
		return {
			config: harmless((config) => {
				this.config = config;
				this.connect();
			}),
			event: harmless(({ event }) => this.forward(event)),
			"chat.message": harmless((_input, { message, parts }) => this.onPrompt(message, parts)),
			"experimental.chat.system.transform": harmless(({ sessionID, model }, { system }) => {
				if (!sessionID) return;
				// A second element would become a second system message, which some providers refuse.
				if (this.card) system[0] = `${system[0] ?? ""}\n\n${this.card}`;
				this.send({ type: "request", session: sessionID, card: Boolean(this.card), model: model.id, window: model.limit.context });
			}),
			dispose: harmless(() => {
				this.send({ type: "dispose" });
				this.link.closeAndWatch();
			}),
		};
	}

	/** Messages have OpenCode's own times, so each line gets one from the same clock, however late it is read. */
	private send(line: Line): void {
		this.link.send({ ...line, at: Date.now() });
	}

	private connect(): void {
		if (!this.link.open()) return;
		// The terminal interface runs plugins in a worker.
		const attended = !isMainThread || process.argv.includes("--mini");
		const servers = Object.values(this.config.mcp ?? {}).filter((server) => server.enabled !== false);
		this.send({ type: "hello", directory: this.directory, attended, servers: servers.map(({ command }) => ({ command })) });
	}

	/** OpenCode waits for its MCP servers before a request, so ours is added only now that our programs have answered. */
	private setUp({ card, skills, server }: Pushed): void {
		this.card = card;
		if (skills) ((this.config.skills ??= {}).paths ??= []).push(skills);
		if (server) (this.config.mcp ??= {})[server.name] ??= { type: "local", command: server.command };
		this.connectServers(server?.name).catch(() => undefined);
	}

	private async connectServers(ours?: string): Promise<void> {
		let { data: servers } = await this.client.mcp.status();
		if (ours && servers && !servers[ours]) {
			// OpenCode had already read its list.
			({ data: servers } = await this.client.mcp.add({ body: { name: ours, config: this.config.mcp?.[ours] } }));
		}
		this.send({ type: "servers", servers: Object.entries(servers ?? {}).map(([name, { status }]) => ({ name, status })) });
	}

	private onPrompt(message: Message, parts: Part[]): void {
		const session = message.sessionID;
		this.connect();
		this.prompted.add(session);
		this.link.listeners.set(session, ({ card, note, notice }: Pushed) => {
			this.card = card;
			this.notes.set(session, note);
			if (notice) this.client.tui.showToast({ body: { message: notice, variant: "info" } }).catch(() => undefined);
		});
		const last = parts.at(-1);
		const note = last && this.notes.get(session);
		const texts = parts.map(({ type, text, synthetic }) => ({ type, synthetic, text: text?.slice(0, TEXT_LIMIT) }));
		this.send({ type: "prompt", session, message: chosenOfMessage(message), parts: texts, note });
		if (note) {
			this.notes.delete(session);
			// Parts are ordered by id.
			parts.push({ id: `${last.id}0`, sessionID: session, messageID: message.id, type: "text", text: note, synthetic: true });
		}
	}

	private forward({ type, properties }: Event): void {
		const { sessionID: session, info, part, status, error, id, requestID, permission, patterns, questions } = properties;
		if (type === "session.created" || type === "session.updated") {
			if (info?.parentID || type === "session.created") this.send({ type: "session", session, parent: info?.parentID });
			return;
		}
		if (!session || !this.prompted.has(session)) return;
		const send = (fields: Line): void => this.send({ type, session, ...fields });
		switch (type) {
			case "message.updated":
				if (info?.time.completed) send({ message: chosenOfMessage(info) });
				break;
			case "message.part.updated":
				if (part?.type === "text" && part.time?.end) send({ part: { type: part.type, text: part.text } });
				// A running command reports again with each piece of its output.
				else if (part?.state && part.state.status !== "pending" && !(part.state.status === "running" && part.state.metadata?.output)) send({ part: chosenOfCall(part) });
				break;
			case "session.status":
				return send({ status: status?.type, message: status?.message?.slice(0, TEXT_LIMIT) });
			case "session.error":
				return send({ error: chosenOfError(error) });
			case "permission.asked":
				return send({ request: id, permission, patterns: patterns?.join(", ").slice(0, TEXT_LIMIT) });
			case "question.asked":
				return send({ request: id, question: questions?.[0]?.question });
			case "permission.replied":
			case "question.replied":
			case "question.rejected":
				return send({ type: "answered", request: requestID });
		}
	}
}

// These keep the shapes that OpenCode stores, less what is large or may hold a credential.

function chosenOfMessage({ id, role, time, agent, model, modelID, variant, cost, tokens, finish, summary, error }: Message): Line {
	return { id, role, time, agent, model, modelID, variant, cost, tokens, finish, summary: summary === true, error: chosenOfError(error) };
}

function chosenOfError(error: Message["error"]): Line | undefined {
	return error && { name: error.name, data: { message: error.data?.message, statusCode: error.data?.statusCode } };
}

function chosenOfCall({ id, type, tool, state }: Part): Line {
	const { status, time, error, input = {}, metadata = {} } = state ?? {};
	const { exit, exists, sessionId, interrupted, filediff, files } = metadata;
	const counts = ({ file, filePath, movePath, additions, deletions }: Line): Line => ({ file, filePath, movePath, additions, deletions });
	const cut = ([name, value]: [string, unknown]): [string, unknown] => [name, typeof value === "string" && name !== "content" ? value.slice(0, TEXT_LIMIT) : value];
	return {
		id, type, tool,
		state: {
			status, time, error: error?.slice(0, TEXT_LIMIT), input: Object.fromEntries(Object.entries(input).map(cut)),
			output: tool === "bash" ? state?.output?.slice(-200) : undefined,
			metadata: { exit, exists, sessionId, interrupted, filediff: filediff && counts(filediff), files: tool === "apply_patch" ? files?.map(counts) : undefined },
		},
	};
}
