// What a refresh shows. docs/guides/drift.md explains the rules.
import {isAddedByTool} from '../../../objects/added-metadata.ts';
import {
  isAksExemption,
  isKubectl,
  isProvisional,
  isTerraform,
  lastUpdateOf,
  managedFieldsOf,
  UPDATING_MANAGER,
} from '../../../objects/managers.ts';
import {formatApiPath, overlap} from '../../../objects/path.ts';
import {CLAIM_SIZE, isGrownByOthers} from '../../../objects/storage.ts';
import {normalize} from '../../../schema/equivalence.ts';
import type {Shape} from '../../../schema/shape.ts';
import {decide, type Decision, type DecisionRule} from '../../../support/decision.ts';
import {digest} from '../../../support/digest.ts';
import {isObject, type Json, type JsonObject} from '../../../support/json.ts';
import {log} from '../../../terraform/log.ts';
import type {ReadSettings} from '../../session/session.ts';
import type {PrivateState} from '../private-state.ts';
import {fingerprint} from './admission.ts';
import {foreignPaths} from './adoption.ts';
import {isClusterEntry, isControllerFilled, matchesIgnorePattern} from './ignored.ts';
import {walkDifferences, type FieldDifference} from './walk.ts';

/** In the record of admission's work, marks what was already there when the object was adopted. */
const ADOPTED = '=';

interface DriftCase extends FieldDifference {
  /** The field is in the cluster and not in state. */
  isAddition: boolean;
  /** As the private state names it. */
  path: string;
  object: JsonObject;
  /** Undefined for state that another provider wrote. */
  earlier: PrivateState | undefined;
  settings: ReadSettings;
}

type DriftVerdict =
  | 'ignore'
  /** Ignores it, and records that it came with the object. */
  | 'ignore from now on'
  /** State takes the value, and the plan leaves it alone. */
  | 'store'
  | 'store as foreign'
  /** State takes the value, and the plan undoes it. */
  | 'show';

const otherWriters = ({ownership}: DriftCase) => ownership.writers.filter((manager) => !isTerraform(manager));

/** Owning a field proves nothing by itself, since an update repeats others' items in a list that is owned whole. */
const isFromKilledUpdate = ({earlier, object, ownership: {writers}}: DriftCase) =>
  writers.length > 0 &&
  writers.every((manager) => manager === UPDATING_MANAGER) &&
  earlier?.updatedAt !== undefined &&
  lastUpdateOf(object) > earlier.updatedAt;

/** Why an addition, or a value in a field that the server fills, is for people to see. */
const reasonsToShow: DecisionRule<DriftCase, 'show'>[] = [
  {name: 'every addition to this field matters', when: ({additions}) => additions === 'show', verdict: 'show'},
  {name: 'an update of ours wrote it, and never reached state', when: isFromKilledUpdate, verdict: 'show'},
  {name: 'kubectl wrote it', when: (it) => otherWriters(it).some(isKubectl), verdict: 'show'},
  {
    name: 'another manager added something that bears on security',
    when: (it) => it.additions === 'show-unless-admission' && otherWriters(it).length > 0,
    verdict: 'show',
  },
  {
    name: 'show_foreign_changes is set',
    when: (it) => it.settings.showForeignChanges && otherWriters(it).length > 0,
    verdict: 'show',
  },
];

const hasReasonToShow = (it: DriftCase) => it.additions !== 'keep' && reasonsToShow.some(({when}) => when(it));
const isServerFilled = ({filling, member, isAddition}: DriftCase) => filling || (member.computed && !isAddition);

/** A value of our own that state lacks: the run that wrote it was killed, perhaps during its wait. */
const isUnsavedUpdate = ({earlier, ownership: {writers}}: DriftCase) =>
  earlier !== undefined && writers.length > 0 && writers.every(isProvisional);

function isAdmitted(it: DriftCase): boolean {
  const {isAddition, entry, ownership} = it;
  const recorded = it.earlier?.admitted?.[it.path];
  if (recorded === undefined || recorded !== fingerprint(it)) return false;
  // A person may since have set a value that admission had added.
  return !(isAddition && !isObject(entry) && ownership.isExplicit && ownership.writers.some(isKubectl));
}

const driftDecision: Decision<DriftCase, DriftVerdict> = {
  rules: [
    {
      name: "the entry is the cluster's own",
      when: (it) =>
        it.isAddition &&
        isClusterEntry(it, it.object) &&
        (!isFromKilledUpdate(it) || isAddedByTool(String(it.entry), it.object)),
      verdict: 'ignore',
    },
    {
      name: 'it matches ignore_labels or ignore_annotations',
      when: (it) => it.isAddition && matchesIgnorePattern(it, it.settings),
      verdict: 'ignore',
    },
    {
      name: 'a controller fills it over what is configured',
      when: (it) => isControllerFilled(it, it.object) && it.earlier?.configured?.includes(it.path),
      verdict: 'ignore',
    },
    {
      name: 'a controller is meant to fill it',
      when: (it) => isControllerFilled(it, it.object),
      verdict: 'store as foreign',
    },
    {name: 'it is part of an addition that shows', when: ({whole}) => whole, verdict: 'store'},
    {
      name: 'it was there when the object was adopted',
      when: (it) => it.isAddition && it.earlier?.admitted?.[it.path] === ADOPTED,
      verdict: 'ignore',
    },
    {
      name: 'AKS adds it to every webhook',
      when: (it) => it.isAddition && isAksExemption(it.apiPath, it.ownership.writers),
      verdict: 'ignore',
    },
    {name: 'admission answered our write with it', when: isAdmitted, verdict: 'ignore'},
    {
      name: 'someone else has grown the claim',
      when: (it) => it.entry === 'storage' && overlap(it.apiPath, CLAIM_SIZE) && isGrownByOthers(it.object, it.known),
      verdict: 'ignore',
    },
    {
      name: 'another manager began a map that the server may fill',
      when: (it) => it.filling && it.member.kind === 'map' && otherWriters(it).length > 0 && !hasReasonToShow(it),
      verdict: 'store as foreign',
    },
    {name: 'the server filled it', when: (it) => isServerFilled(it) && !hasReasonToShow(it), verdict: 'store'},
    {name: 'someone set a field that the server fills', when: isServerFilled, verdict: 'show'},
    {name: 'a value in state changed', when: ({isAddition}) => !isAddition, verdict: 'show'},
    {
      name: "others' entries in this field stay",
      when: (it) => it.additions === 'keep' && !isFromKilledUpdate(it),
      verdict: 'ignore',
    },
    {name: 'the object has no managed fields', when: ({object}) => !managedFieldsOf(object).length, verdict: 'show'},
    {
      name: 'the provider that wrote the state could not see the field',
      when: (it) => !it.earlier && it.bowlineOnly && hasReasonToShow(it),
      verdict: 'ignore from now on',
    },
    ...reasonsToShow,
  ],
  otherwise: {name: 'a controller or the server added it', verdict: 'ignore'},
};

export interface DriftInput extends Pick<DriftCase, 'earlier' | 'settings'> {
  /** Names the object in the debug log. */
  subject: string;
}

/** The model that state should hold after a refresh, and the private state that goes with it. */
export function detectDrift(
  shape: Shape,
  known: JsonObject,
  live: JsonObject,
  {earlier, settings, subject}: DriftInput,
) {
  const foreign = new Set(earlier ? earlier.foreign : foreignPaths(shape, live, false));
  const edited = {...earlier?.edited};
  const admitted = {...earlier?.admitted};
  let unfinished = earlier?.unfinished;

  function recordDrift({path, member, known: was, live: is, entry}: DriftCase): void {
    const print = (value: Json | undefined) => digest(entry === undefined ? normalize(member, value) : value);
    // Another provider's state is loose enough that a missing field proves no edit.
    if (member.keepLiveWhenUnset || member.sensitive || foreign.has(path) || (!earlier && is === undefined)) return;
    if (edited[path] === print(is)) delete edited[path];
    else edited[path] ??= print(was);
  }

  const model = walkDifferences(shape, known, live, {
    takeLive(difference) {
      const path = formatApiPath(difference.apiPath);
      const drift = {...difference, isAddition: difference.known === undefined, path, object: live, earlier, settings};
      const {name, verdict} = decide(driftDecision, drift);
      log('debug', `${subject}: ${path} differs: ${verdict}, since ${name}`);
      if (verdict === 'show') recordDrift(drift);
      if (verdict === 'show' && isUnsavedUpdate(drift)) unfinished = true;
      if (verdict === 'store as foreign') foreign.add(path);
      if (verdict === 'ignore from now on') admitted[path] = ADOPTED;
      return verdict !== 'ignore' && verdict !== 'ignore from now on';
    },
  });
  const privateState: PrivateState = {
    updatedAt: lastUpdateOf(live),
    ...earlier,
    admitted,
    edited,
    foreign: [...foreign],
  };
  return {model, privateState: unfinished ? {...privateState, unfinished} : privateState};
}
