// Another extension, which edits the prompt and starts what the RPC protocol cannot.
export default function (pi) {
	pi.on("before_agent_start", (event) => ({ systemPrompt: event.systemPrompt + "\n\nBe brief." }));
	pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });
	pi.registerCommand("wake", {
		handler: (text) => pi.sendMessage({ customType: "wake", content: text, display: false }, { triggerTurn: true }),
	});
	pi.registerCommand("question", { handler: (_, ctx) => ctx.ui.confirm("Deploy now?", "") });
}
