// The line to `agent-hud hook pi`: JSON lines each way. Nothing here throws, or keeps pi alive.

import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";

/** agent-hud writes its own path here. */
export const BINARY = "agent-hud";

/** A child that has this much unread is stuck, and gets no more. */
const BACKLOG = 4 << 20;

export type Line = Record<string, unknown>;

export class Link {
	/** Each live session's listener for what the child says unasked. */
	readonly listeners = new Map<string, (line: Line) => void>();

	private child: ChildProcess | undefined;
	private readonly waiting = new Map<number, (reply?: Line) => void>();
	private serial = 0;
	/** Set once the child has missed a deadline, until it next speaks. */
	private late = false;

	/** Starts the child, and reports whether that was needed. */
	open(): boolean {
		if (this.child) return false;
		const child = spawn(BINARY, ["hook", "pi"], {
			stdio: ["pipe", "pipe", "ignore"],
			env: { ...process.env, COLUMNS: String(process.stdout.columns) },
			detached: true, // or a hang-up would take pi's last events with it
		});
		const lost = (): void => {
			if (this.child !== child) return;
			this.child = undefined;
			for (const settle of this.waiting.values()) settle();
		};
		child.on("error", lost).on("exit", lost).unref();
		for (const stream of [child.stdin, child.stdout]) (stream as Socket).on("error", lost).unref();
		createInterface({ input: child.stdout }).on("error", lost).on("line", (text) => this.hear(text));
		this.child = child;
		return true;
	}

	send(line: Line): void {
		const input = this.child?.stdin;
		if (!input || input.writableLength >= BACKLOG) return;
		// Each write wakes the child, so the lines of one step of pi's go together, once that step is done.
		if (!input.writableCorked) {
			input.cork();
			setImmediate(() => input.uncork());
		}
		input.write(JSON.stringify(line) + "\n");
	}

	/** Gives the reply, or nothing if the child is gone, late or no longer wanted. */
	ask<Reply>(line: Line, limit: number, signal?: AbortSignal): Promise<Reply | undefined> {
		const id = ++this.serial;
		this.send({ ...line, id });
		if (!this.child || this.late) return Promise.resolve(undefined);
		return new Promise((resolve) => {
			const settle = (reply?: Line): void => {
				clearTimeout(deadline);
				this.waiting.delete(id);
				resolve(reply as Reply | undefined);
			};
			const deadline = setTimeout(() => {
				this.late = true;
				settle();
			}, limit);
			signal?.addEventListener("abort", () => settle(), { once: true });
			this.waiting.set(id, settle);
		});
	}

	/** The end of its input ends a child that works. */
	close(): void {
		this.child?.stdin?.uncork();
		if (this.late) this.child?.kill("SIGKILL");
	}

	private hear(text: string): void {
		try {
			const line = JSON.parse(text) as Line;
			this.late = false;
			if (typeof line.id === "number") this.waiting.get(line.id)?.(line);
			else this.listeners.get(line.session as string)?.(line);
		} catch {
			// Not ours, or the session has just been replaced.
		}
	}
}
