// The connection to the hook program, a child process: JSON lines each way. Nothing here throws, or keeps the agent alive.

import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";

/** agent-hud writes its own path here. */
export const BINARY = "agent-hud";

/** A child that has this much unread is stuck, and gets no more. */
const MAX_BACKLOG = 4 << 20;

/** The least time, in ms, between two writes of frequent lines. */
const BURST_GAP = 50;

/** Kills the process $0 unless it ends within ten seconds. */
const KILL_IF_HUNG = 'for _ in 0 1 2 3 4 5 6 7 8 9; do kill -0 "$0" || exit; sleep 1; done; kill -0 "$0" && kill -9 "$0"';

export type Line = Record<string, unknown>;

/** pi keeps a Link through /reload, so the extension of a later version may be given this one. */
export class Link {
	/** Listeners for the lines that the child pushes, by session id. */
	readonly listeners = new Map<string, (line: Line) => void>();

	private child: ChildProcess | undefined;
	private readonly pending = new Map<number, (reply?: Line) => void>();
	private lastId = 0;
	/** Set when the child misses a deadline, and cleared by its next line. */
	private unresponsive = false;
	private flushedAt = -Infinity;
	private laterFlush: NodeJS.Timeout | undefined;

	constructor(private readonly host: string) {}

	/** Starts the child, and reports whether that was needed. */
	open(): boolean {
		if (this.child) return false;
		const child = spawn(BINARY, ["hook", this.host], {
			stdio: ["pipe", "pipe", "ignore"],
			env: { ...process.env, COLUMNS: String(process.stdout.columns) },
			detached: true, // or a hang-up would take the agent's last events with it
		});
		const onLost = (): void => {
			if (this.child !== child) return;
			this.child = undefined;
			for (const settle of this.pending.values()) settle();
		};
		child.on("error", onLost).on("exit", onLost).unref();
		// Under Bun these are not sockets, and may have no unref.
		for (const stream of [child.stdin, child.stdout]) (stream.on("error", onLost) as Partial<Socket>).unref?.();
		createInterface({ input: child.stdout }).on("error", onLost).on("line", (text) => this.receive(text));
		this.child = child;
		return true;
	}

	/**
	 * Each write wakes the child, so the lines of one event-loop turn are sent together. In a burst, a frequent line
	 * waits longer, and says when it happened.
	 */
	send(line: Line, { frequent = false } = {}): void {
		const input = this.child?.stdin;
		if (!input || input.writableLength >= MAX_BACKLOG) return;
		const wait = frequent ? this.flushedAt + BURST_GAP - performance.now() : 0;
		if (!input.writableCorked) input.cork();
		input.write(JSON.stringify(wait > 0 ? { ...line, at: Date.now() } : line) + "\n");
		if (wait > 0) this.laterFlush ??= setTimeout(() => this.flush(), wait).unref();
		else setImmediate(() => this.flush());
	}

	private flush(): void {
		clearTimeout(this.laterFlush);
		this.laterFlush = undefined;
		this.flushedAt = performance.now();
		this.child?.stdin?.uncork();
	}

	/** Resolves to the reply, or to undefined if the child is gone or too slow, or the signal aborts. */
	request<Reply>(line: Line, timeout: number, signal?: AbortSignal): Promise<Reply | undefined> {
		const id = ++this.lastId;
		this.send({ ...line, id });
		if (!this.child || this.unresponsive) return Promise.resolve(undefined);
		return new Promise((resolve) => {
			const settle = (reply?: Line): void => {
				clearTimeout(deadline);
				this.pending.delete(id);
				resolve(reply as Reply | undefined);
			};
			const deadline = setTimeout(() => {
				this.unresponsive = true;
				settle();
			}, timeout);
			signal?.addEventListener("abort", () => settle(), { once: true });
			this.pending.set(id, settle);
		});
	}

	/** Flushes the last lines. A healthy child exits when its input closes; a stuck one is killed. */
	close(): void {
		this.child?.stdin?.end();
		if (this.unresponsive) this.child?.kill("SIGKILL");
	}

	/** For an agent that makes no requests, and so cannot tell a stuck child. A shell outlasts the agent to end it. */
	closeAndWatch(): void {
		this.close();
		if (!this.child?.pid) return;
		spawn("/bin/sh", ["-c", KILL_IF_HUNG, String(this.child.pid)], { stdio: "ignore", detached: true, cwd: "/" })
			.on("error", () => undefined)
			.unref();
	}

	private receive(text: string): void {
		try {
			const line = JSON.parse(text) as Line;
			this.unresponsive = false;
			if (typeof line.id === "number") this.pending.get(line.id)?.(line);
			else this.listeners.get(line.session as string)?.(line);
		} catch {
			// Not ours, or the session has just been replaced.
		}
	}
}
