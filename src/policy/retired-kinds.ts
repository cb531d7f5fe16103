const REFUSAL = /\bkyverno\.io\/\w+ (\w+) is no longer accepted/;

/** From 1.20 on, the CLI refuses the kinds of the group kyverno.io. What to tell the user, if `reason` is that refusal. */
export function whyRetired(reason: string): { kind: string; message: string } | undefined {
  const kind = REFUSAL.exec(reason)?.[1];
  if (kind === undefined) return undefined;
  const message =
    `This Kyverno CLI refuses every ${kind} of kyverno.io, as releases from 1.20 on do, so nothing was checked. ` +
    `Rewrite it in the CEL types of policies.kyverno.io, or set \`kyverno: '1.19'\` in the configuration to run an earlier CLI.`;
  return { kind, message };
}
