// What a refresh shows. The rules are the table in docs/drift.md, in its order.
import {isObject, type JsonObject} from '../../../support/json.ts';
import {digest} from '../../../schema/align.ts';
import {normalize} from '../../../schema/equivalence.ts';
import type {Shape} from '../../../schema/shape.ts';
import type {Memory} from '../private-state.ts';
import {fingerprint} from './admission.ts';
import {foreignPaths, tracksOwners} from './adoption.ts';
import {isFilled, isHidden, isIgnored, type ReadSettings} from './ignored.ts';
import {isKubectl, isTerraform} from '../../../objects/ownership.ts';
import {reconcile, type Difference} from './walk.ts';

/** In the record of admission's work, marks what was already there when the object was adopted. */
const ADOPTED = '=';

/** A person has since set a value that the cluster had added. */
const wasTakenOver = ({entry, ownership}: Difference) =>
  !isObject(entry) && ownership.isExplicit && ownership.managers.some(isKubectl);

export interface Observation {
  model: JsonObject;
  memory: Memory;
}

/** `earlier` is undefined for state that another provider wrote. */
export function observe(
  shape: Shape,
  known: JsonObject,
  live: JsonObject,
  earlier: Memory | undefined,
  settings: ReadSettings,
): Observation {
  const foreign = new Set(earlier ? earlier.foreign : foreignPaths(shape, live, false));
  const edited = {...earlier?.edited};
  const admitted = {...earlier?.admitted};

  function showEdit({trail, member, known: was, live: is, entry}: Difference): true {
    const path = String(trail);
    const print = (value: typeof was) => digest(entry === undefined ? normalize(member, value) : value);
    // Another provider's state is loose enough that a missing field proves no edit.
    if (member.sticky || member.sensitive || foreign.has(path) || (!earlier && is === undefined)) return true;
    if (edited[path] === print(is)) delete edited[path];
    else edited[path] ??= print(was);
    return true;
  }

  function isForPeopleToSee({additions, ownership}: Difference): boolean {
    if (additions === 'guarded') return false;
    if (additions === 'shown') return true;
    const others = ownership.managers.filter((manager) => !isTerraform(manager));
    return others.some(isKubectl) || (others.length > 0 && (additions === 'security' || settings.showForeignChanges));
  }

  function accepts(difference: Difference): boolean {
    const {member, trail} = difference;
    const isAddition = difference.known === undefined;
    if (isAddition && (isHidden(difference, live) || isIgnored(difference, settings))) return false;
    if (isFilled(difference, live)) {
      if (earlier?.configured?.includes(String(trail))) return false;
      foreign.add(String(trail));
      return true;
    }
    if (difference.whole) return true;
    const print = admitted[String(trail)];
    if (print === ADOPTED && isAddition) return false;
    if (print !== undefined && print === fingerprint(difference) && !(isAddition && wasTakenOver(difference)))
      return false;
    if (difference.filling || (member.computed && !isAddition)) {
      return !isForPeopleToSee(difference) || showEdit(difference);
    }
    if (!isAddition) return showEdit(difference);
    if (!tracksOwners(live)) return difference.additions !== 'guarded' && showEdit(difference);
    if (!isForPeopleToSee(difference)) return false;
    // The other provider could not see this field, so it is part of what was adopted, not a later edit.
    if (earlier || !difference.newer) return showEdit(difference);
    admitted[String(trail)] = ADOPTED;
    return false;
  }

  const model = reconcile(shape, known, live, {accepts});
  return {model, memory: {...earlier, admitted, edited, foreign: [...foreign]}};
}
