// Loads our extension twice on an API that refuses what $REFUSE names.
export default async function (pi) {
	const { default: ours } = await import(process.env.OURS);
	const refused = process.env.REFUSE.split(",");
	const api = new Proxy(pi, {
		get: (_, name) => (...args) => {
			if (refused.includes(name) || refused.includes(args[0])) throw new Error("refused");
			return pi[name](...args);
		},
	});
	await ours(api);
	await ours(api);
}
