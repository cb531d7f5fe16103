// The tests' servers start and end by Jest's hooks, which these stand in for.
const hooks = { beforeAll: [], afterAll: [] };
for (const [name, list] of Object.entries(hooks)) globalThis[name] = (hook) => list.push(hook);

export async function runHooks(name) {
  for (const hook of hooks[name].splice(0)) await hook();
}
