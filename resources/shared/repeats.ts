import {itemsOf, textAt, type Report, type State} from '../../provider/schema/index.ts';

/** Reports each block whose key, made of the named attributes, an earlier block has too. */
export function refuseRepeats(config: State, block: string, key: readonly string[], report: Report): void {
  const seen = new Set<string>();
  itemsOf(config[block]).forEach((item, i) => {
    const parts = key.map((name) => textAt(item, name));
    if (parts.includes(undefined)) return;
    const text = parts.join(':');
    if (seen.has(text)) {
      const detail = `Two ${block} blocks have the ${key.join(' and ')} "${text}". Keep one of them.`;
      report.error(`Duplicate ${block} block`, detail, [block, i]);
    }
    seen.add(text);
  });
}
