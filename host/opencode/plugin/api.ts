// The part of OpenCode's plugin interface that we use. Only types are here, so nothing has to be installed to load the plugin.

type Fields = Record<string, unknown>;

export interface PluginInput {
	client: Client;
	directory: string;
}

type ServerStates = Promise<{ data?: Record<string, { status: string }> }>;

export interface Client {
	mcp: { status(): ServerStates; add(request: { body: { name: string; config?: Server } }): ServerStates };
	tui: { showToast(request: { body: { message: string; variant: "info" } }): Promise<unknown> };
}

interface Server {
	type: string;
	command?: string[];
	enabled?: boolean;
}

export interface Config {
	mcp?: Record<string, Server>;
	skills?: { paths?: string[] };
}

export interface Message {
	id: string;
	sessionID: string;
	/** In the events of a session, whose info comes under the same name, this is the session that started it. */
	parentID?: string;
	role: "user" | "assistant";
	time: { created: number; completed?: number };
	agent?: string;
	model?: Fields;
	modelID?: string;
	variant?: string;
	cost?: number;
	tokens?: Fields;
	finish?: string;
	summary?: boolean | Fields;
	error?: { name: string; data?: { message?: string; statusCode?: number } };
}

export interface Part {
	id: string;
	sessionID: string;
	messageID: string;
	type: string;
	text?: string;
	synthetic?: boolean;
	time?: { end?: number };
	tool?: string;
	state?: {
		status: "pending" | "running" | "completed" | "error";
		time?: Fields;
		input?: Fields;
		output?: string;
		error?: string;
		metadata?: Fields & { filediff?: Fields; files?: Fields[] };
	};
}

export interface Event {
	type: string;
	properties: {
		sessionID?: string;
		info?: Message;
		part?: Part;
		status?: { type: string; message?: string };
		error?: Message["error"];
		id?: string;
		requestID?: string;
		permission?: string;
		patterns?: string[];
		questions?: { question: string }[];
	};
}

export interface Hooks {
	config?(config: Config): Promise<void>;
	event?(input: { event: Event }): Promise<void>;
	"chat.message"?(input: unknown, output: { message: Message; parts: Part[] }): Promise<void>;
	"experimental.chat.system.transform"?(
		input: { sessionID?: string; model: { id: string; limit: { context: number } } },
		output: { system: string[] },
	): Promise<void>;
	dispose?(): Promise<void>;
}
