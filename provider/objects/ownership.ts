import {arrayOf, dig, isObject, objectOf, own, type Json, type JsonObject} from '../support/json.ts';
import {lazy} from '../support/lazy.ts';
import {isLeaf, namesItem} from './field-set.ts';

interface Claim {
  manager: string;
  fields: JsonObject;
  /** The manager owns an ancestor as one value, so this place came with it. */
  inherited?: boolean;
}

/** The incumbent's name for server-side apply, under which adopted fields are already owned. */
export const DEFAULT_MANAGER = 'Terraform';

export const isKubectl = (manager: string) => manager.startsWith('kubectl');
export const isTerraform = (manager: string) => /^(bowline|HashiCorp$|Terraform$|terraform-provider-)/.test(manager);

/** Who wrote one place in an object, according to its managed fields. Nothing is looked up until asked. */
export class Ownership {
  private constructor(private readonly claims: () => Claim[]) {}

  static of(object: JsonObject): Ownership {
    return new Ownership(
      lazy(() =>
        arrayOf(dig(object, 'metadata', 'managedFields'))
          .map((entry) => ({manager: String(dig(entry, 'manager') ?? ''), fields: objectOf(dig(entry, 'fieldsV1'))}))
          .filter(({fields}) => !isLeaf(fields)),
      ),
    );
  }

  field(name: string): Ownership {
    return this.narrow((fields) => own(fields, `f:${name}`));
  }

  item(item: Json): Ownership {
    return this.narrow((fields) => Object.entries(fields).find(([step]) => namesItem(step, item))?.[1]);
  }

  get managers(): string[] {
    const all = this.claims();
    const explicit = all.filter(({inherited}) => !inherited);
    // Beside the one who added an item, others may own single fields in it.
    const adders = explicit.filter(({fields}) => '.' in fields || isLeaf(fields));
    return ([adders, explicit, all].find((claims) => claims.length) ?? []).map(({manager}) => manager);
  }

  /** Whether a manager names this very place, rather than a list or map that it owns as one value. */
  get isExplicit(): boolean {
    return this.claims().some(({inherited}) => !inherited);
  }

  /** The manager that wrote the most below this place. */
  get mainManager(): string | undefined {
    const size = ({fields}: Claim) => JSON.stringify({...fields, 'f:status': undefined}).length;
    return this.claims().toSorted((a, b) => size(b) - size(a))[0]?.manager;
  }

  private narrow(pick: (fields: JsonObject) => Json | undefined): Ownership {
    return new Ownership(
      lazy(() =>
        this.claims().flatMap((claim) => {
          if (isLeaf(claim.fields)) return [{...claim, inherited: true}];
          const fields = pick(claim.fields);
          return isObject(fields) ? [{manager: claim.manager, fields}] : [];
        }),
      ),
    );
  }
}
