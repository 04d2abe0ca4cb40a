/**
 * Tunes V8 for a short life of many small calls. Its optimising compiler costs memory and saves little there, so it is
 * kept for code that stays hot. A changed flag makes Node compile its own modules afresh, so this runs late.
 */
export async function tuneForManySmallCalls(): Promise<void> {
  const {setFlagsFromString} = await import('node:v8');
  // Later versions lack this flag, and would say so in Terraform's log.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');
  setFlagsFromString('--semi-space-growth-factor=1');
}
